import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/shell.mjs";

/** Irregular but repeatable, with mean 0 and sd about 1. */
const generateNoise = (row) =>
  [1, 2, 3].reduce((total, k) => total + 2 * ((Math.abs(Math.sin(row * 12.9898 * k + k)) * 43758.5453) % 1) - 1, 0);
const formatTable = (header, size, rowOf) =>
  `${header}\n${Array.from({ length: size }, (_, row) => rowOf(row)).join("\n")}\n`;
const LONG = "Concentration of dissolved organic carbon in the outflow after filtering (mg per litre)";

/** Inputs that strain a chart: each is its file's text, its command and its options. */
export const AWKWARD_CASES = {
  "two rows": ["y\n1.5\n2.5\n", "analyze"],
  "values near 1e-19": [formatTable("charge", 40, (row) => 1.602e-19 + 1e-21 * generateNoise(row)), "analyze"],
  "values near 1e40": [formatTable("mass", 40, (row) => 2e40 + 3e39 * generateNoise(row)), "analyze"],
  "a large offset": [formatTable("time", 40, (row) => (1e9 + 0.01 * generateNoise(row)).toFixed(4)), "analyze"],
  "long names": [
    formatTable(
      `site,${LONG}`,
      60,
      (row) => `Upstream of the old treatment works at station number ${row % 3},${5 + generateNoise(row)}`,
    ),
    "analyze",
    "--by",
    "site",
  ],
  "a proportion with no successes": [
    formatTable("g,ok", 30, (row) => `${"ab"[row % 2]},${row % 2 && row % 3 ? 1 : 0}`),
    "analyze",
    "--by",
    "g",
  ],
  counts: [
    formatTable("k", 80, (row) => Math.round(Math.abs(2 + 1.4 * generateNoise(row)))),
    "analyze",
    "--model",
    "poisson",
  ],
  "skewed timings in groups": [
    formatTable("g,ms", 80, (row) => `${"ab"[row % 2]},${Math.exp(3 + 1.5 * generateNoise(row))}`),
    "analyze",
    "--by",
    "g",
    "--model",
    "lognormal",
  ],
  "equal values under a proper prior": [
    "y\n5\n5\n5\n",
    "analyze",
    "--prior",
    "conjugate:mu0=0,kappa0=0.01,alpha=0.01,beta=0.01",
  ],
  "a regression with long names and a large offset": [
    formatTable(`site,time,${LONG}`, 60, (row) => [
      `Upstream of the old treatment works at station number ${row % 3}`,
      1e9 + 3600 * row,
      5 + row / 20 + generateNoise(row),
    ]),
    "analyze",
    "--formula",
    `\`${LONG}\` ~ time * site`,
  ],
  "a mixed model with 60 units": [
    formatTable("unit,day,y", 240, (row) => [row >> 2, row % 4, generateNoise(row >> 2) + generateNoise(row + 99)]),
    "analyze",
    "--formula",
    "y ~ day + (1 + day | unit)",
    "--draws",
    "300",
  ],
  "a factor with 50 levels": [
    formatTable("g,y", 150, (row) => `g${row % 50},${generateNoise(row)}`),
    "analyze",
    "--formula",
    "y ~ g",
    "--draws",
    "300",
  ],
  "a separated logistic regression": [
    formatTable("x,ok", 20, (row) => `${row},${row > 9 ? 1 : 0}`),
    "analyze",
    "--formula",
    "ok ~ x",
  ],
  "ratings without a predictor": [
    formatTable("rating", 40, (row) => ["poor", "fair", "good"][((row * row) % 7) % 3]),
    "analyze",
    "--model",
    "ordinal",
    "--column",
    "rating",
  ],
  "a group that is mostly censored": [
    formatTable("g,time,cens", 30, (row) => ["ab"[row % 2], Math.exp(generateNoise(row)), row % 2 && row > 3 ? 1 : 0]),
    "analyze",
    "--formula",
    "time ~ g",
    "--model",
    "lognormal",
    "--right-censored",
    "cens == 1",
  ],
  "constant, discrete, bounded and broken draws": [
    formatTable("chain,fixed,k,bounded,broken,modes", 800, (row) => [
      1 + (row % 2),
      3,
      Math.round(generateNoise(row)),
      generateNoise(row) ** 2,
      row === 7 ? "NaN" : row === 9 ? "inf" : generateNoise(row + 1),
      generateNoise(row + 2) + (row % 7 ? 0 : 30),
    ]),
    "inspect",
  ],
  "three draws": ["a,b\n1,2\n2,5\n4,3\n", "inspect"],
};

/** Exports a case's view, and gives its path. */
export function exportCasePage(directory, title) {
  const [text, command, ...options] = AWKWARD_CASES[title];
  writeFileSync(join(directory, "data.csv"), text);
  execFileSync(
    process.execPath,
    [join(ROOT, "dist", "cli.js"), command, "data.csv", ...options, "--html", "view.html"],
    { cwd: directory },
  );
  return join(directory, "view.html");
}

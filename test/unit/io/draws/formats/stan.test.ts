import { describe, expect, test } from "vitest";
import { parseStanQuantity } from "../../../../../src/core/io/draws/formats/stan";
import { inspectFiles, captureInputError } from "../../../../support/tables";

const HEADER = "lp__,accept_stat__,stepsize__,treedepth__,divergent__,energy__,mu\n";
const ADAPTED = "# Adaptation terminated\n# Step size = 0.9\n# Elements of inverse mass matrix:\n# 1, 0\n# 0, 1\n";
const TIMING = "# \n#  Elapsed Time: 0.01 seconds (Warm-up)\n# \n";
const formatRows = (...draws) => draws.map((mu) => `-7.5,0.9,0.8,2,0,8.25,${mu}\n`).join("");

function formatSettings(changes = {}) {
  const all = {
    stan_version_major: 2,
    method: "sample (Default)",
    num_samples: 3,
    num_warmup: 2,
    save_warmup: false,
    thin: 1,
    max_depth: 8,
    id: 1,
    ...changes,
  };
  return Object.entries(all)
    .map(([key, value]) => `#   ${key} = ${value}\n`)
    .join("");
}

const formatFinishedRun = (changes, ...draws) =>
  formatSettings(changes) + HEADER + ADAPTED + formatRows(...draws) + TIMING;
const WITH_WARM_UP =
  formatSettings({ save_warmup: true }) + HEADER + formatRows(9, 8) + ADAPTED + formatRows(1, 2, 3) + TIMING;

test("a finished run has its draws, and of the sampler's columns only lp__ as a quantity", () => {
  const run = inspectFiles(formatFinishedRun({}, 1, 2, 3));
  expect(run).toMatchObject({
    names: ["lp__", "mu"],
    values: { mu: [[1, 2, 3]] },
    burnIn: [0],
    codes: [],
    lines: [[15, 16, 17]],
  });
  expect(run.draws.hamiltonian).toEqual({ divergent: 4, energy: 5, treeDepth: 3, maxDepth: 8 });
});

describe("saved warm-up is the burn-in", () => {
  test.each([
    ["as CmdStan writes it", WITH_WARM_UP],
    ["with CRLF line ends and a byte-order mark", `\ufeff${WITH_WARM_UP.replaceAll("\n", "\r\n")}`],
    ["under a title", `My second try\n\n${WITH_WARM_UP}`],
    [
      "with a title and units typed around its header",
      WITH_WARM_UP.replace(HEADER, `Draws\n\n${HEADER}-,-,-,-,-,-,kg\n`),
    ],
    ["in a code fence", `\`\`\`csv\n${WITH_WARM_UP}\`\`\`\n`],
    ["with its comments padded and quoted by a spreadsheet", WITH_WARM_UP.replace(/^#.*/gm, '"$&",,,,,,')],
    ["with semicolons and decimal commas", WITH_WARM_UP.replaceAll(",", ";").replaceAll(".", ",")],
    [
      "thinned, where each phase keeps its first step",
      WITH_WARM_UP.replace(/thin = 1/, "thin = 3")
        .replace("num_warmup = 2", "num_warmup = 4")
        .replace("num_samples = 3", "num_samples = 7"),
    ],
    [
      "as RStan writes it",
      WITH_WARM_UP.replace(/^(#.*\n)+/, "# iter=5\n# warmup=2\n# save_warmup=1\n# thin=1\n# sampler_t=NUTS(diag_e)\n"),
    ],
  ])("%s", (_, text) => {
    expect(inspectFiles(text)).toMatchObject({ values: { mu: [[9, 8, 1, 2, 3]] }, burnIn: [2], codes: [] });
  });
});

test("a fixed_param run has no warm-up, whatever its settings say", () => {
  const text = `${formatSettings({ save_warmup: 1 })}lp__,accept_stat__,mu\n0,0,1\n0,0,2\n0,0,3\n${TIMING}`;
  expect(inspectFiles(text)).toMatchObject({
    burnIn: [0],
    codes: [],
    draws: { hamiltonian: { divergent: undefined } },
  });
});

test("generated quantities are a finished chain", () => {
  expect(inspectFiles("# stan_version_major = 2\n# method = generate_quantities\ny.1\n1\n0\n")).toMatchObject({
    names: ["y[1]"],
    codes: [],
  });
});

test("a run that stopped in warm-up has no draws", () => {
  expect(inspectFiles(formatSettings({ save_warmup: 1 }) + HEADER + formatRows(9))).toMatchObject({
    burnIn: [1],
    codes: ["unfinished"],
  });
});

test("a last line with no line end is left out, as a cut number still parses", () => {
  expect(inspectFiles(formatSettings() + HEADER + ADAPTED + formatRows(1, 2.25).slice(0, -2))).toMatchObject({
    values: { mu: [[1]] },
    codes: ["unfinished"],
  });
});

test("a row count that disagrees with the settings is reported", () => {
  expect(inspectFiles(formatFinishedRun({}, 1, 2)).codes).toEqual(["row-count"]);
});

test("infinities and NaN are read in every spelling", () => {
  const { values } = inspectFiles(formatFinishedRun({}, "inf", "+inf", "-inf", "NaN", "-nan", "1.#INF", "1e-005"));
  expect(values.mu).toEqual([[Infinity, Infinity, -Infinity, NaN, NaN, Infinity, 1e-5]]);
});

test.each([
  ["y.2.3", "y[2,3]"],
  ["bar:2.1", "bar.2[1]"],
  ["t.1:2.1", "t[1].2[1]"],
  ["zv.1.imag", "zv[1].imag"],
  ["z.real", "z.real"],
])("the column %s is named %s", (header, name) => expect(parseStanQuantity(header, 0).name).toBe(name));

test("chains are in the order of their ids, or of their file names if ids repeat", () => {
  expect(
    inspectFiles({ "a.csv": formatFinishedRun({ id: 2 }, 2), "b.csv": formatFinishedRun({ id: 1 }, 1) }).values.mu,
  ).toEqual([[1], [2]]);
  expect(inspectFiles({ "r10.csv": formatFinishedRun({}, 10), "r2.csv": formatFinishedRun({}, 2) }).values.mu).toEqual([
    [2],
    [10],
  ]);
});

describe("a message gives the reason for refusing", () => {
  test.each([
    ...["optimize", "variational", "pathfinder", "laplace", "diagnose"].map((method) => [
      method,
      formatFinishedRun({ method }, 1),
      new RegExp(`${method} method`),
    ]),
    ["RStan's approximation", "# stan_version_major=2\nlp__,log_p__,log_g__,mu\n0,0,0,1.5\n", /variational/],
    ["a diagnostic file", `${formatSettings()}lp__,mu,p_mu,g_mu\n1,2,3,4\n`, /diagnostic file/],
    ["settings alone", formatSettings(), /no header or draws yet/],
    ["half a header", formatSettings() + HEADER.slice(0, 20), /no draws yet/],
    ["two files joined", formatFinishedRun({}, 1, 2, 3) + formatFinishedRun({}, 4, 5, 6), /joined together/],
    ["a damaged number", formatFinishedRun({}, 1, "2.5.1", 3), /line 16: "2.5.1" in column "mu"/],
    ["a damaged row", formatFinishedRun({}, 1, "2,2", 3), /line 16: this row has 8 fields/],
    [
      "columns that disagree",
      { "a.csv": formatFinishedRun({}, 1), "b.csv": formatFinishedRun({}, 1).replace(",mu", ",nu") },
      /column 7 is "mu" in one and "nu"/,
    ],
    ["different formats", { "a.csv": formatFinishedRun({}, 1), "b.csv": "mu\n1\n" }, /different formats/],
  ])("%s", async (_, files, message) => {
    expect((await captureInputError(() => inspectFiles(files))).message).toMatch(message);
  });
});

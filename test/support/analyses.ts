import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { range } from "../../src/core/math/arrays";
import { createRandomStream } from "../../src/core/math/random";
import { createReport } from "../../src/core/results/report";
import { parseRequest } from "../../src/core/spec/parse-request";
import { Session } from "../../src/engine/session";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const getFixturePath = (path) => join(ROOT, "test/fixtures", path);
export const getExamplePath = (name) => join(ROOT, "media/examples", name);

/** A directory with these files, which lasts as long as the test. Returns the path of a name in it. */
export function createTempDirectory(files = {}) {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "posterior-lens-test-")));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(directory, name), content);
  return (name = "") => join(directory, name);
}

/** `files` are in-memory contents that replace files on disk. */
export function createSession(files = {}, options = {}) {
  const contents = new Map(Object.entries(files).map(([name, text]) => [name, new TextEncoder().encode(text)]));
  return new Session({ contents, threadCount: 1, ...options });
}

export const runAnalysis = (request, files) => createSession(files).analyze(parseRequest(request));
export const buildReport = async (request, files) => createReport(await runAnalysis(request, files));
export const findQuantity = (report, name) => report.quantities.find((quantity) => quantity.name === name);
export const getFinding = (report, code) => report.findings.find((finding) => finding.code === code);

/** Standard normal values, each correlated with the one before. */
export function generateNormalSeries(length, seed = 1, correlation = 0) {
  const { normal } = createRandomStream(seed, 1);
  let value = normal();
  return range(length).map(() => (value = correlation * value + Math.sqrt(1 - correlation ** 2) * normal()));
}

export function formatCsv(columns) {
  const values = Object.values(columns);
  const names = Object.keys(columns).map((name) => (/[",\n]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name));
  return `${[names, ...values[0].map((_, row) => values.map((column) => column[row]))].join("\n")}\n`;
}

/** A chain as CmdStan writes it, with a healthy sampler unless `columns` say otherwise. */
export function formatStanCsv(id, columns, { finished = true } = {}) {
  const { length } = Object.values(columns)[0];
  const repeatValue = (value) => Array(length).fill(value);
  const sampler = {
    lp__: generateNormalSeries(length, 100 + id),
    accept_stat__: repeatValue(0.9),
    treedepth__: repeatValue(3),
    divergent__: repeatValue(0),
  };
  const [header, ...rows] = formatCsv({
    ...sampler,
    energy__: generateNormalSeries(length, 200 + id),
    ...columns,
  }).split("\n");
  const settings = ["stan_version_major = 2", "method = sample", `num_samples = ${finished ? length : 2 * length}`];
  const comments = [...settings, "max_depth = 10", `id = ${id}`].map((line) => `# ${line}`);
  const end = finished ? "#  Elapsed Time: 1 seconds (Warm-up)\n" : "";
  return [...comments, header, "# Adaptation terminated", ...rows].join("\n") + end;
}

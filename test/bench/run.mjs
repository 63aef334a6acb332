// npm run bench [-- NAME...]: times whole processes side by side with their peers, and prints a Markdown table.
import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { DRAWS_CASES } from "./cases/draws.mjs";
import { LOGISTIC_CASES } from "./cases/logistic.mjs";
import { LOO_CASES } from "./cases/loo.mjs";
import { MIXED_CASES, MIXED_SCALING_CASES } from "./cases/mixed.mjs";
import { LINEAR_CASES } from "./cases/linear.mjs";
import { NORMAL_CASES } from "./cases/normal.mjs";
import { SCALING_CASES } from "./cases/scaling.mjs";
import { STUDENT_CASES } from "./cases/student.mjs";
import { FORMAT_CASES } from "./cases/formats.mjs";
import { TABLE_CASES } from "./cases/table.mjs";
import { compareSides } from "./compare.mjs";
import { CACHE, ROOT } from "./paths.mjs";
import { MissingPeerError } from "./peers.mjs";
import { printResults } from "./results.mjs";

const PEER_CASES = [
  ...NORMAL_CASES,
  ...DRAWS_CASES,
  ...LOO_CASES,
  ...TABLE_CASES,
  ...FORMAT_CASES,
  ...LINEAR_CASES,
  ...STUDENT_CASES,
  ...LOGISTIC_CASES,
  ...MIXED_CASES,
];
const CASES = [...PEER_CASES, ...SCALING_CASES, ...MIXED_SCALING_CASES];
const RUNS = Number(process.env.POSTERIOR_LENS_RUNS) || 5;

function runScript(path) {
  if (spawnSync(process.execPath, [path], { cwd: ROOT, stdio: "inherit" }).status !== 0) process.exitCode = 1;
}

/** Measurements that print their own tables. */
const SUITES = {
  async alarms() {
    const outfile = join(CACHE, "alarms.cjs");
    await build({ entryPoints: [join(ROOT, "test/bench/alarms.ts")], bundle: true, platform: "node", outfile });
    runScript(outfile);
  },
  editor: () => import("./editor.mjs"),
};

/** "table" matches "table" and "table-grouped" alike. */
const matchesCase = (prefix, { name }) => name === prefix || name.startsWith(`${prefix}-`);

async function runCase(benchCase) {
  console.error(`${benchCase.name}…`);
  try {
    return { ...benchCase, ...compareSides(await benchCase.prepare(), RUNS) };
  } catch (error) {
    return { ...benchCase, [error instanceof MissingPeerError ? "missing" : "failure"]: error.message };
  }
}

const requestedNames = process.argv.slice(2);
const unknown = requestedNames.find(
  (name) => !Object.hasOwn(SUITES, name) && !CASES.some((benchCase) => matchesCase(name, benchCase)),
);
if (unknown) {
  const names = [...CASES.map(({ name }) => name), ...Object.keys(SUITES)];
  console.error(`There is no case ${unknown}. There are: ${names.join(", ")}.`);
  process.exit(2);
}

mkdirSync(CACHE, { recursive: true });
runScript("scripts/build.mjs");
if (process.exitCode) process.exit();

const selectedCases =
  requestedNames.length > 0
    ? CASES.filter((benchCase) => requestedNames.some((name) => matchesCase(name, benchCase)))
    : PEER_CASES;
const results = [];
for (const benchCase of selectedCases) results.push(await runCase(benchCase));
if (results.length > 0 && !printResults(results, RUNS)) process.exitCode = 1;
for (const name of requestedNames) await SUITES[name]?.();

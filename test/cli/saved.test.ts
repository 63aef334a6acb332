import { mkdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { FORMAT_VERSION } from "../../src/core/spec/saved-migrations";
import { getFixturePath, createTempDirectory, findQuantity } from "../support/analyses";
import { runCli, runCliJson, runCliExpectingError } from "../support/command";

const [SAVED, DATA] = ["version-1.posterior.json", "yields.csv"].map((name) =>
  readFileSync(getFixturePath(`saved/${name}`), "utf8"),
);
const createSavedDirectory = (saved, data = DATA) =>
  createTempDirectory({ "a.posterior.json": saved, "yields.csv": data });

// Each format has a fixture of the same analysis. Never rewrite one: users have files like it.
test.each(Array.from({ length: FORMAT_VERSION }, (_, index) => index + 1))(
  "a file of format %d opens, with the draws that it had when it was saved",
  (version) => {
    const report = runCliJson(["run", getFixturePath(`saved/version-${version}.posterior.json`)]);
    // The conjugate mean: (κ₀ μ₀ + Σy) / (κ₀ + n).
    expect(findQuantity(report, "mu[north]").exact.mean).toBeCloseTo((5 + 25.6) / 6, 12);
    expect(findQuantity(report, "gap").draws.mean).toBeCloseTo(-0.7396280999431497, 10);
  },
);

const createFormat1 = (request, hashes = {}) => JSON.stringify({ formatVersion: 1, request, hashes });

test("format 1 keeps labels that differ in case apart, and may hold fields that have no effect", () => {
  const saved = createFormat1({ file: "yields.csv", by: ["site"], priorOdds: 2, draws: 50 });
  const cwd = createSavedDirectory(saved, "site,y\nb,1\na,1\na,2\na,4\nA,5\nA,7\nA,8\n")();
  const report = runCliJson("run a.posterior.json", { cwd });
  expect(findQuantity(report, "diff[A]").exact.median).toBeCloseTo(13 / 3, 12);
});

test("a bundled example is found after an update or a move", () => {
  const file = "../.vscode/extensions/posterior-lens.posterior-lens-0.1.0/media/examples/four-values.csv";
  const resolvePath = createSavedDirectory(createFormat1({ file, draws: 50 }));
  const report = runCliJson("run a.posterior.json --save a.posterior.json", { cwd: resolvePath() });
  const saved = JSON.parse(readFileSync(resolvePath("a.posterior.json"), "utf8"));
  expect(saved).toMatchObject({ formatVersion: FORMAT_VERSION, request: { file: "example:four-values.csv" } });
  expect(runCliJson("run a.posterior.json", { cwd: resolvePath() })).toEqual(report);
});

test.each(["linked/a.posterior.json", "link.posterior.json"])(
  "an analysis saved through %s opens by every path",
  (path) => {
    const resolvePath = createTempDirectory({ "yields.csv": DATA });
    mkdirSync(resolvePath("deep/real"), { recursive: true });
    symlinkSync("deep/real", resolvePath("linked"));
    symlinkSync("deep/real/a.posterior.json", resolvePath("link.posterior.json"));
    const cwd = resolvePath();
    const expected = runCli(`analyze yields.csv --draws 50 --save ${path}`, { cwd });
    for (const savedPath of ["linked/a.posterior.json", "link.posterior.json", "deep/real/a.posterior.json"])
      expect(runCli(["run", savedPath], { cwd })).toBe(expected);
  },
);

test("a saved analysis repeats the numbers after its directory has moved", () => {
  const resolvePath = createTempDirectory({ "yields.csv": DATA });
  mkdirSync(resolvePath("old/analyses"), { recursive: true });
  renameSync(resolvePath("yields.csv"), resolvePath("old/yields.csv"));
  const first = runCliJson(
    "analyze old/yields.csv --by site --model student --seed 5 --save old/analyses/a.posterior.json",
    { cwd: resolvePath() },
  );
  renameSync(resolvePath("old"), resolvePath("new"));
  expect(runCliJson(["run", resolvePath("new/analyses/a.posterior.json")])).toEqual(first);
});

test("changed data are named, and run only on request", () => {
  const cwd = createSavedDirectory(SAVED, `${DATA}north,9\n`)();
  expect(runCliExpectingError("run a.posterior.json", { cwd })).toMatch(/yields\.csv have changed.*--allow-changed/);
  expect(runCliJson("run a.posterior.json --allow-changed", { cwd }).data.n).toBe(11);
});

test("other line endings are no change", () => {
  const cwd = createSavedDirectory(`\ufeff${SAVED.replaceAll("\n", "\r\n")}`, DATA.replaceAll("\n", "\r\n"))();
  expect(runCliJson("run a.posterior.json", { cwd }).data.n).toBe(10);
});

test.each([
  [
    "is from a newer version",
    SAVED.replace('"formatVersion": 1', `"formatVersion": ${FORMAT_VERSION + 1}`),
    /newer Posterior Lens.*update/,
  ],
  ["has a merge conflict", SAVED.replace('  "request"', '<<<<<<< HEAD\n  "request"'), /not valid JSON \(line 3\)/],
  ["is a table", DATA, /^[^\n]*not valid JSON[^\n]*\n$/],
  ["has a bad value", SAVED.replace('"draws": 500', '"draws": -1'), /draws must be a whole number/],
  ["has an unknown field", SAVED.replace('"draws"', '"drawz"'), /drawz is not known/],
  ["has no version", SAVED.replace('"formatVersion": 1,', ""), /formatVersion is missing/],
  ["has a NUL in a path", SAVED.replaceAll("yields.csv", "a\\u0000b"), /not an ordinary file/],
  ["has an empty path", SAVED.replaceAll("yields.csv", ""), /it is a directory/],
  ["has a path through a file", SAVED.replaceAll("yields.csv", "yields.csv/a"), /Cannot read/],
  ["has too long a path", SAVED.replaceAll("yields.csv", "a".repeat(5000)), /too long/],
  ["has lost its data", SAVED.replaceAll("yields.csv", "gone.csv"), /gone\.csv: there is no such file/],
])("a file that %s gets a message, and is left untouched", (_, text, message) => {
  const resolvePath = createSavedDirectory(text);
  expect(runCliExpectingError("run a.posterior.json --save a.posterior.json", { cwd: resolvePath() })).toMatch(message);
  expect(readFileSync(resolvePath("a.posterior.json"), "utf8")).toBe(text);
});

test("an analysis of standard input cannot be saved", () => {
  expect(
    runCliExpectingError("analyze - --save a.posterior.json", { cwd: createTempDirectory()(), input: DATA }),
  ).toContain("Save the data first");
});

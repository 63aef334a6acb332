import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { getExamplePath, getFixturePath, createTempDirectory, ROOT } from "../support/analyses";

const runProgram = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });

/** What a clone would hold. Packing builds, which in the checkout would rewrite dist/ under the other tests. */
function copySources() {
  const resolvePath = createTempDirectory();
  const names = runProgram(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const name of names) if (name && existsSync(join(ROOT, name))) cpSync(join(ROOT, name), resolvePath(name));
  return resolvePath;
}

/** Installs globally under a temporary prefix, and checks each bundle. */
function expectGlobalInstallWorks(specifier) {
  const resolvePath = createTempDirectory({ "package.json": "{}" });
  const options = ["--global", "--prefix", resolvePath("prefix"), "--prefer-offline", "--no-audit", "--no-fund"];
  runProgram(resolvePath(), "npm", "install", ...options, specifier);
  const runLens = (...args) => runProgram(resolvePath(), resolvePath("prefix/bin/posterior-lens"), ...args);
  const cavendish = getExamplePath("cavendish.csv");
  expect(runLens("analyze", cavendish, "--column", "density", "--html", "view.html")).toContain("5.448");
  expect(readFileSync(resolvePath("view.html"), "utf8")).toContain("<style");
  expect(runLens("analyze", getExamplePath("four-values.csv"), "--draws", "100000")).toContain("100,000 draws");
  expect(runLens("inspect", getFixturePath("draws/inference-data.nc"))).toContain("theta[");
  const saved = { formatVersion: 2, request: { file: "example:cavendish.csv", columns: ["density"] } };
  writeFileSync(resolvePath("a.posterior.json"), JSON.stringify(saved));
  expect(runLens("run", "a.posterior.json")).toContain("5.448");
  expect(existsSync(resolvePath("prefix/lib/node_modules/posterior-lens/dist/index.d.ts"))).toBe(true);
}

const CONSUMER_SOURCE = `
import { analyze, InputError, type Report } from "posterior-lens";

const report: Report = await analyze({ values: [1, 2, 4, 9], model: "normal", draws: 100_000 });
// @ts-expect-error The request's fields are typed.
const error: unknown = await analyze({ values: [1, 2], model: "unknown" }).catch((reason: unknown) => reason);
console.log(JSON.stringify([report.quantities[0].exact?.median, error instanceof InputError]));
`;

function expectLibraryWorks(tarball) {
  const compilerOptions = { strict: true, module: "NodeNext", target: "ES2022", types: [] };
  const cwd = createTempDirectory({
    "package.json": '{ "type": "module" }',
    "tsconfig.json": JSON.stringify({ compilerOptions, files: ["consumer.ts"] }),
    "consumer.ts": CONSUMER_SOURCE,
  })();
  runProgram(cwd, "npm", "install", "--offline", "--no-audit", "--no-fund", tarball);
  runProgram(cwd, process.execPath, join(ROOT, "node_modules/typescript/bin/tsc"));
  expect(JSON.parse(runProgram(cwd, process.execPath, "consumer.js"))).toEqual([4, true]);
  expect(runProgram(cwd, process.execPath, "-p", 'typeof require("posterior-lens").analyze')).toBe("function\n");
}

test("the command and the typed library work from npm pack's tarball", { timeout: 600_000 }, () => {
  const source = copySources();
  symlinkSync(join(ROOT, "node_modules"), source("node_modules"), "junction");
  const tarball = source(runProgram(source(), "npm", "pack", "--silent").trim().split("\n").at(-1));
  rmSync(source("node_modules"));
  expectGlobalInstallWorks(tarball);
  expectLibraryWorks(tarball);
});

test("the command runs when installed globally from a git URL", { timeout: 600_000 }, () => {
  const source = copySources();
  const runGit = (...args) =>
    runProgram(source(), "git", "-c", "user.name=Test", "-c", "user.email=test@example.org", ...args);
  runGit("init");
  runGit("add", ".");
  runGit("commit", "--no-gpg-sign", "-m", "Sources");
  expectGlobalInstallWorks(`git+${pathToFileURL(source())}`);
});

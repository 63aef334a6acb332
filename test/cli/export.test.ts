import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, symlinkSync, watch } from "node:fs";
import { expect, test } from "vitest";
import { createTempDirectory } from "../support/analyses";
import { CLI, runCliJson, runCli, runCliExpectingError } from "../support/command";

const DATA = "y\n1\n2\n4\n8\n";

test("every export is written beside the report, and leaves no other file", () => {
  const resolvePath = createTempDirectory({ "t.csv": DATA });
  const exports = "--save-summary s.json --save-draws d.csv --save-methods m.txt --html v.html --save a.posterior.json";
  const report = runCliJson(`analyze t.csv --draws 200 ${exports}`, { cwd: resolvePath() });
  expect(readdirSync(resolvePath()).sort()).toEqual([
    "a.posterior.json",
    "d.csv",
    "m.txt",
    "s.json",
    "t.csv",
    "v.html",
  ]);
  expect(JSON.parse(readFileSync(resolvePath("s.json"), "utf8"))).toEqual(report);
  expect(readFileSync(resolvePath("d.csv"), "utf8").trim().split("\n")).toHaveLength(801);
  const page = readFileSync(resolvePath("v.html"), "utf8");
  expect(page.match(/<\/script>/g)).toHaveLength(2);
  expect(page).not.toContain(resolvePath());
});

test.each([
  ["s.csv", "quantity,level,"],
  ["s.MD", "## y\n"],
  ["s.tex", "\\begin{tabular}"],
])("the summary's format follows the name %s", (name, start) => {
  const resolvePath = createTempDirectory({ "t.csv": DATA });
  runCli(`analyze t.csv --save-summary ${name}`, { cwd: resolvePath() });
  expect(readFileSync(resolvePath(name), "utf8").slice(0, start.length)).toBe(start);
});

test.each([
  ["--save-summary s.md --save-draws link.csv", "is an input"],
  ["--save-summary s.xlsx", "End it in .csv"],
  ["--save-summary s.csv --save-draws ./s.csv", "the same file"],
  ["--save-draws absent/d.csv", "no such file"],
  ["--html --json", "--html needs a value"],
  ["--save-draws -", "not to standard output"],
  ["--force --save-draws t.csv", "is an input"],
  ["--html .", "not an ordinary file"],
])("%s is refused, and nothing is written", (options, message) => {
  const resolvePath = createTempDirectory({ "t.csv": DATA });
  symlinkSync(resolvePath("t.csv"), resolvePath("link.csv"));
  expect(runCliExpectingError(`analyze t.csv ${options}`, { cwd: resolvePath() })).toContain(message);
  expect([readdirSync(resolvePath()).sort(), readFileSync(resolvePath("t.csv"), "utf8")]).toEqual([
    ["link.csv", "t.csv"],
    DATA,
  ]);
});

test("a chain file that a CODA index brought is an input too", () => {
  const cwd = createTempDirectory({ "CODAindex.txt": "a 1 3\n", "CODAchain1.txt": "1 0.5\n2 0.7\n3 0.1\n" })();
  expect(runCliExpectingError("inspect CODAindex.txt --force --save-draws CODAchain1.txt", { cwd })).toContain(
    "is an input",
  );
});

test.each(["csv", "md", "tex", "json"])(
  "each export replaces its own kind, and with a .%s summary no other",
  (extension) => {
    const cwd = createTempDirectory({ "t.csv": DATA })();
    const args = `analyze t.csv --draws 50 --save-summary s.${extension} --save-draws d --save-methods m --html h --save a`;
    expect(runCli(args, { cwd })).toBe(runCli(args, { cwd }));
    expect(runCliExpectingError(`analyze t.csv --save-draws s.${extension}`, { cwd })).toContain("--force");
  },
);

test("another file is protected before any data are read, and is replaced with --force", () => {
  const resolvePath = createTempDirectory({ "t.csv": DATA, "notes.md": "## Notes\n" });
  const cwd = resolvePath();
  expect(runCliExpectingError("analyze absent.csv --save-summary notes.md", { cwd })).toMatch(
    /notes\.md exists.*--force/,
  );
  runCli("analyze t.csv --save-summary notes.md --force", { cwd });
  expect(readFileSync(resolvePath("notes.md"), "utf8")).toMatch(/^## y/);
});

test("an export whose name is left out does not take the first chain, even with --force", () => {
  const cwd = createTempDirectory({ "fit_1.csv": DATA, "fit_2.csv": `${DATA}3\n` })();
  expect(runCliExpectingError("inspect --force --save-draws fit_1.csv fit_2.csv", { cwd })).toContain(
    "looks like the input",
  );
});

test.each(["SIGINT", "SIGTERM"])("%s during an export leaves no file", async (signal) => {
  const cwd = createTempDirectory()();
  const child = spawn(
    process.execPath,
    [CLI, ..."analyze --summary 9,1,1 --draws 100000 --save-draws d.csv".split(" ")],
    { cwd },
  );
  const watcher = watch(cwd, () => {
    watcher.close();
    child.kill(signal);
  });
  expect(await once(child, "exit")).toEqual([null, signal]);
  expect(readdirSync(cwd)).toEqual([]);
});

test("control characters in labels reach no terminal or export", () => {
  const label = "a\x1b[2J\x07\x9b\u202eb";
  const resolvePath = createTempDirectory({
    "t.csv": `g,y\n${["c", label].flatMap((g) => [1, 2, 5].map((y) => `${g},${y}\n`)).join("")}`,
  });
  const args = ["analyze", "t.csv", "--by", "g", "--draws", "50", "--baseline", label];
  const outputs = [
    "--save-summary s.csv --save-draws d.csv",
    "--save-summary s.md --save-methods m",
    "--save-summary s.tex --html h",
    "--save-summary s.json --save a --json",
  ].map((options) => runCli([...args, ...options.split(" ")], { cwd: resolvePath() }));
  const exports = readdirSync(resolvePath()).filter((name) => name !== "t.csv");
  expect(exports).toHaveLength(8);
  for (const text of [...outputs, ...exports.map((name) => readFileSync(resolvePath(name), "utf8"))])
    expect(["\x1b", "\x07", "\x9b", "\u202e"].filter((character) => text.includes(character))).toEqual([]);
});

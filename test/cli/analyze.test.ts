import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { version } from "../../package.json";
import {
  formatCsv,
  getExamplePath,
  createTempDirectory,
  generateNormalSeries,
  findQuantity,
} from "../support/analyses";
import { CLI, spawnCli, runCliJson, runCli } from "../support/command";

test("the text report gives what was analysed, the answer and the table", () => {
  const [what, answer, table] = runCli("analyze cavendish.csv --column density").split("\n\n");
  expect(what).toContain("29 rows, none skipped · Normal model · reference prior");
  expect(answer).toBe("The mean of density is 5.448, and lies between 5.364 and 5.532 with 95% probability.");
  expect(table.split("\n").map((row) => row.split(" ")[0])).toEqual(["Quantity", "mu", "sigma2", "sigma", "yNew"]);
});

test("standard input and UTF-16 give the numbers of the plain file", () => {
  const text = readFileSync(getExamplePath("plants.csv"), "utf8");
  const utf16 = Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
  const cwd = createTempDirectory({ "big-endian.csv": Buffer.from(utf16).swap16() })();
  const analyzeQuantities = (file, options) => runCliJson(`analyze ${file} --by group --draws 50`, options).quantities;
  const others = [
    analyzeQuantities("-", { input: text }),
    analyzeQuantities("-", { input: utf16 }),
    analyzeQuantities("big-endian.csv", { cwd }),
  ];
  expect(others).toEqual(Array(3).fill(analyzeQuantities("plants.csv")));
});

test("--strict exits with 1 on an error, after the report, and with 0 on a warning", () => {
  const failed = spawnCli("analyze four-values.csv --draws 5 --strict");
  expect(failed).toMatchObject({ status: 1, stdout: expect.stringContaining("error [too-few-draws]") });
  expect(runCli("analyze four-values.csv --draws 5")).toBe(failed.stdout);
  expect(runCli("analyze newcomb.csv --column time --strict")).toContain("warning [poor-fit]");
});

test("--help and --version succeed", () => {
  expect(runCli("--help")).toMatch(/analyze[^]*inspect[^]*run/);
  expect(runCli("--version")).toBe(`${version}\n`);
});

test("a prior may be given by where σ probably is", () => {
  const report = runCliJson("analyze --summary 1,0,0 --prior independent:mu0=0,tau0=1e6,sigma=2..5");
  expect(findQuantity(report, "sigma").exact.eti).toEqual([expect.closeTo(2, 3), expect.closeTo(5, 3)]);
});

test("a column's name cannot steer the terminal", () => {
  const text = runCli("analyze -", { input: "y\x1b[2Jz\n1\n2\n4\n" });
  expect(text).toContain("y�[2Jz");
  expect(text).not.toContain("\x1b");
});

test("a reader that leaves early causes no message", () => {
  const input = formatCsv({
    g: generateNormalSeries(400).map((_, row) => `g${row % 40}`),
    y: generateNormalSeries(400),
  });
  const script = '"$0" "$1" analyze - --by g --draws 20 --json | head -n 1';
  expect(spawnSync("sh", ["-c", script, process.execPath, CLI], { input, encoding: "utf8" })).toMatchObject({
    stdout: "{\n",
    stderr: "",
  });
});

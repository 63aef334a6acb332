import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi, onTestFinished } from "vitest";
import { formatCsv, createTempDirectory, generateNormalSeries, formatStanCsv, ROOT } from "../support/analyses";
import { runCli } from "../support/command";

// Each input is large enough that worker threads are started.

function expectSameForAnyThreadCount(args, files) {
  const cwd = createTempDirectory(files)();
  vi.stubEnv("NODE_OPTIONS", `--require ${JSON.stringify(join(ROOT, "test/support/count-worker-results.cjs"))}`);
  onTestFinished(() => vi.unstubAllEnvs());
  const [expected, ...outputs] = [1, 2, 4].map((threads) => {
    const output = runCli(`${args} --json`, { cwd, threads });
    const workerResultCount = Number(readFileSync(join(cwd, "worker-results.txt"), "utf8"));
    expect(workerResultCount > 0, `${workerResultCount} results from workers, with ${threads} threads`).toBe(
      threads > 1,
    );
    return output;
  });
  expect(outputs).toEqual([expected, expected]);
  return JSON.parse(expected);
}

test("sampling and diagnosing give the same digits on 1, 2 and 4 threads", () => {
  expectSameForAnyThreadCount("analyze --summary a=20,1,2 --summary b=30,2,1 --draws 25000 --thin 5");
});

test("so does reading a table of a million rows, with quoted line breaks", () => {
  const rows = generateNormalSeries(10_000).map(
    (y, row) => `g${row % 3},"a note, which runs\nover two lines of the file and more",${y}\n`,
  );
  const { data } = expectSameForAnyThreadCount("analyze t.csv --by g --draws 50", {
    "t.csv": `g,note,y\n${rows.join("").repeat(100)}`,
  });
  expect(data.n).toBe(1_000_000);
});

test("so does inspecting large files of draws", () => {
  const generateColumns = (id) =>
    Object.fromEntries(
      generateNormalSeries(300).map((_, q) => [`x.${q + 1}`, generateNormalSeries(1000, 1000 * id + q, 0.5)]),
    );
  const files = Object.fromEntries([1, 2, 3].map((id) => [`c${id}.csv`, formatStanCsv(id, generateColumns(id))]));
  expectSameForAnyThreadCount("inspect c1.csv c2.csv c3.csv", files);
});

test("so does a log density that sums over rows", () => {
  const args = "analyze t.csv --log-density sum(-log(s)-(y-m)^2/(2*s^2)) --param m=-1,1 --param s=0.5,2";
  expectSameForAnyThreadCount(args, { "t.csv": formatCsv({ y: generateNormalSeries(150) }) });
});

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readSync, renameSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { NoDrawsYetError } from "../../../src/core/errors";
import { createReport } from "../../../src/core/results/report";
import { parseRequest } from "../../../src/core/spec/parse-request";
import {
  getFinding,
  createTempDirectory,
  generateNormalSeries,
  createSession,
  formatStanCsv,
} from "../../support/analyses";

vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, readSync: vi.fn(fs.readSync) };
});

/** Another process, which holds the file open and appends what it is sent. */
function spawnWriter(path) {
  const script = `const fs = require("fs"), file = fs.openSync(process.argv[1], "a");
    process.on("message", (text) => { fs.writeFileSync(file, text); process.send("written"); });`;
  const child = spawn(process.execPath, ["-e", script, path], { stdio: ["ignore", "ignore", "inherit", "ipc"] });
  onTestFinished(() => void child.kill());
  return (text) => (child.send(text), once(child, "message"));
}

function followFiles(...chainFiles) {
  const session = createSession({}, { live: true });
  return async () => {
    await session.follow();
    const analysis = await session.analyze(parseRequest({ chainFiles }));
    return { analysis, draws: analysis.getKeptDraws(analysis.getQuantity("x")).map((chain) => [...chain]) };
  };
}

const formatChain = (id, x) => formatStanCsv(id, { x }, { finished: false });

test("a half-written line is left out until it ends, wherever the writing pauses", async () => {
  const x = generateNormalSeries(40);
  const text = formatStanCsv(1, { x });
  const start = text.indexOf(String(x[1]));
  const getPath = createTempDirectory({ "a.csv": text.slice(0, start) });
  const [append, poll] = [spawnWriter(getPath("a.csv")), followFiles(getPath("a.csv"))];
  for (let end = start; end < text.length; end += 37) {
    const { analysis, draws } = await poll();
    expect(draws).toEqual([x.filter((value) => text.slice(0, end).includes(`${value}\n`))]);
    if (draws[0].length < x.length) expect(getFinding(await createReport(analysis), "unfinished")).toBeDefined();
    await append(text.slice(end, end + 37));
  }
  const { analysis, draws } = await poll();
  expect([draws, getFinding(await createReport(analysis), "unfinished")]).toEqual([[x], undefined]);
});

test("only the new bytes of a large file are read", async () => {
  const x = generateNormalSeries(150_000);
  const text = formatChain(1, x);
  const getPath = createTempDirectory({ "a.csv": text.slice(0, -1000) });
  const poll = followFiles(getPath("a.csv"));
  await poll();
  await spawnWriter(getPath("a.csv"))(text.slice(-1000));
  readSync.mockClear();
  const { draws } = await poll();
  const bytes = readSync.mock.results.reduce((total, { value }) => total + value, 0);
  expect([draws[0].length, draws[0].at(-1)]).toEqual([x.length, x.at(-1)]);
  expect(bytes).toBeGreaterThan(1000);
  // The file's first lines are looked at again, to tell whether it was replaced.
  expect(bytes).toBeLessThan(text.length / 20);
});

test("with unequal chains, summaries use every draw, and R-hat those that all chains have", async () => {
  const [x, y] = [
    generateNormalSeries(100, 1),
    generateNormalSeries(300, 2).map((value, row) => value + (row < 100 ? 0 : 6)),
  ];
  const getPath = createTempDirectory({ "a.csv": formatChain(1, x), "b.csv": formatChain(2, y.slice(0, 100)) });
  const poll = followFiles(getPath("a.csv"), getPath("b.csv"));
  const getSummary = ({ analysis }) => analysis.getSummary(analysis.getQuantity("x"));
  const before = getSummary(await poll());
  await spawnWriter(getPath("b.csv"))(formatChain(2, y).slice(formatChain(2, y.slice(0, 100)).length));
  const after = getSummary(await poll());
  expect(after.rhat).toBeCloseTo(before.rhat, 12);
  expect(after.mean).toBeCloseTo([...x, ...y].reduce((a, b) => a + b) / 400, 12);
});

test("a file that is replaced, cut or deleted is noticed", async () => {
  const [first, longer, renamed] = [
    generateNormalSeries(200, 1),
    generateNormalSeries(300, 2),
    generateNormalSeries(400, 3),
  ];
  const getPath = createTempDirectory({ "a.csv": formatChain(1, first), "next.csv": formatChain(1, renamed) });
  const poll = followFiles(getPath("a.csv"));
  expect((await poll()).draws).toEqual([first]);
  writeFileSync(getPath("a.csv"), formatChain(1, longer));
  expect((await poll()).draws).toEqual([longer]);
  renameSync(getPath("next.csv"), getPath("a.csv"));
  expect((await poll()).draws).toEqual([renamed]);
  truncateSync(getPath("a.csv"), formatChain(1, renamed.slice(0, 50)).length + 5);
  expect((await poll()).draws).toEqual([renamed.slice(0, 50)]);
  rmSync(getPath("a.csv"));
  await expect(poll()).rejects.toThrow("there is no such file");
  writeFileSync(getPath("a.csv"), formatChain(1, first));
  expect((await poll()).draws).toEqual([first]);
});

const listCodes = async ({ analysis }) => (await createReport(analysis)).findings.map(({ code }) => code);

test("following can start during warm-up, and chains join as they begin", async () => {
  const [x, y] = [generateNormalSeries(50, 1), generateNormalSeries(50, 2)];
  const getPath = createTempDirectory({ "a.csv": formatChain(1, x).split("lp__")[0], "b.csv": "" });
  const poll = followFiles(getPath("a.csv"), getPath("b.csv"));
  await expect(poll()).rejects.toThrow(NoDrawsYetError);
  writeFileSync(getPath("a.csv"), formatChain(1, x).split("# Adaptation")[0]);
  await expect(poll()).rejects.toThrow(NoDrawsYetError);

  writeFileSync(getPath("b.csv"), formatChain(2, y));
  const partial = await poll();
  const report = await createReport(partial.analysis);
  expect([partial.draws, report.chains.map(({ number }) => number)]).toEqual([[y], [2]]);
  expect(getFinding(report, "waiting-chains").message).toMatch(/^Chain 1 has no kept draw yet/);

  writeFileSync(getPath("a.csv"), formatChain(1, x));
  const complete = await poll();
  expect(complete.draws).toEqual([x, y]);
  expect(await listCodes(complete)).not.toContain("waiting-chains");
});

test("a restart is reported until it has reached every file", async () => {
  const formatRun = (id, seed) => formatStanCsv(id, { x: generateNormalSeries(50, seed) });
  const getPath = createTempDirectory({ "a.csv": formatRun(1, 1), "b.csv": formatRun(2, 2) });
  const poll = followFiles(getPath("a.csv"), getPath("b.csv"));
  expect(await listCodes(await poll())).not.toContain("mixed-runs");
  for (const text of ["", formatRun(1, 3)]) {
    writeFileSync(getPath("a.csv"), text);
    expect(await listCodes(await poll())).toContain("mixed-runs");
  }
  writeFileSync(getPath("b.csv"), formatRun(2, 4));
  expect(await listCodes(await poll())).not.toContain("mixed-runs");
});

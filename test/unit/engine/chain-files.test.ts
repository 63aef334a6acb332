import { basename } from "node:path";
import { expect, test } from "vitest";
import { findSiblingChainFiles } from "../../../src/engine/chain-files";
import {
  createTempDirectory,
  generateNormalSeries,
  findQuantity,
  buildReport,
  formatStanCsv,
  getFinding,
} from "../../support/analyses";

const stan = formatStanCsv(1, { x: generateNormalSeries(20) });
const mrBayes = "[ID: 123]\nGen\tLnL\tTL\n0\t-5.5\t1.1\n100\t-4.5\t1.2\n";
const createFiles = (names, text) => Object.fromEntries(names.map((name) => [name, text]));

test.each([
  ["CmdStan", stan, ["out_1.csv", "out_2.csv", "out_10.csv"], ["other_1.csv", "out_1.txt"]],
  [
    "CmdStanR",
    stan,
    ["m-202401021530-1-5a3f9c.csv", "m-202401021530-2-5a3f9c.csv"],
    ["m-202401021644-1-5a3f9c.csv", "m-202401021530-3-0be112.csv"],
  ],
  ["CmdStanPy", stan, ["m-20240102153011_1.csv", "m-20240102153011_2.csv"], ["m-20240102164400_1.csv"]],
  ["MrBayes", mrBayes, ["primates.nex.run1.p", "primates.nex.run2.p"], ["primates.nex.run1.t", "birds.nex.run1.p"]],
])("the chains of one %s run are siblings, and those of another are not", async (_, text, chains, others) => {
  const getPath = createTempDirectory(createFiles([...chains, ...others], text));
  expect((await findSiblingChainFiles(getPath(chains[1]))).map((path) => basename(path))).toEqual(chains);
});

test("a file with a like name and other columns is no sibling", async () => {
  const getPath = createTempDirectory({
    "out_1.csv": stan,
    "out_2.csv": formatStanCsv(2, { y: generateNormalSeries(20) }),
  });
  expect(await findSiblingChainFiles(getPath("out_1.csv"))).toEqual([getPath("out_1.csv")]);
});

const formatCodaChain = (a, b) => [a, b].flatMap((value) => [1, 2, 3].map((row) => `${row} ${value + row}\n`)).join("");
const CODA = {
  "CODAindex.txt": "a 1 3\nb[1] 4 6\n",
  "CODAchain1.txt": formatCodaChain(0, 10),
  "CODAchain2.txt": formatCodaChain(2, 20),
};

test("a CODA index brings its chains, and a chain file its index", async () => {
  const getPath = createTempDirectory(CODA);
  const [indexReport, chainReport] = await Promise.all(
    ["CODAindex.txt", "CODAchain2.txt"].map((name) => buildReport({ chainFiles: [getPath(name)] })),
  );
  expect([indexReport.chains.length, findQuantity(indexReport, "b[1]").draws.mean]).toEqual([2, 17]);
  expect([chainReport.chains.length, findQuantity(chainReport, "b[1]").draws.mean]).toEqual([1, 22]);
  expect(await findSiblingChainFiles(getPath("CODAchain2.txt"))).toEqual([
    getPath("CODAchain1.txt"),
    getPath("CODAchain2.txt"),
  ]);
});

test("a CODA index without its chains says so", async () => {
  const getPath = createTempDirectory({ "CODAindex.txt": CODA["CODAindex.txt"] });
  await expect(buildReport({ chainFiles: [getPath("CODAindex.txt")] })).rejects.toThrow(
    "its chain files are not beside it",
  );
});

test("files that have no header yet are siblings", async () => {
  const names = ["out_1.csv", "out_2.csv", "out_3.csv"];
  const getPath = createTempDirectory({ "out_1.csv": "", "out_2.csv": stan, "out_3.csv": stan.split("lp__")[0] });
  for (const name of names) expect(await findSiblingChainFiles(getPath(name))).toEqual(names.map(getPath));
});

test("the files of two CmdStanR runs are pooled with a warning", async () => {
  const other = formatStanCsv(2, { x: generateNormalSeries(20, 2) });
  const getPath = createTempDirectory({ "m-202401021530-1-5a3f9c.csv": stan, "m-202401021530-2-0be112.csv": other });
  const report = await buildReport({ chainFiles: [getPath("m-*.csv")] });
  expect(getFinding(report, "mixed-runs").message).toMatch(/come from different runs/);
});

test("JAGS's pooled monitors are no chains, but can be inspected alone", async () => {
  const pooled = { "CODAindex0.txt": "pD 1 2\n", "CODAchain0.txt": "1 5\n2 7\n", "CODAtable1.txt": "a 1.5\n" };
  const getPath = createTempDirectory({ ...CODA, ...pooled });
  for (const pattern of ["CODA*", "CODAchain?.txt", "CODAindex*"]) {
    const report = await buildReport({ chainFiles: [getPath(pattern)] });
    expect([report.chains.length, getFinding(report, "pooled-monitors")?.severity]).toEqual([2, "info"]);
  }
  expect(findQuantity(await buildReport({ chainFiles: [getPath("CODAindex0.txt")] }), "pD").draws.mean).toBe(6);
  expect(await findSiblingChainFiles(getPath("CODAchain1.txt"))).toHaveLength(2);
});

test.each([
  [
    ["line1.ind", "line2.ind"],
    [["line1.ind", "line2.ind"], ["line1.ind", "line2.out"], ["line*"]],
  ],
  [["line.ind"], [["line.ind"], ["line?.out"]]],
])("both BUGS chains are found with the indexes %j", async (indexNames, selections) => {
  const chains = { "line1.out": CODA["CODAchain1.txt"], "line2.out": CODA["CODAchain2.txt"] };
  const getPath = createTempDirectory({ ...chains, ...createFiles(indexNames, CODA["CODAindex.txt"]) });
  expect(await findSiblingChainFiles(getPath("line1.out"))).toEqual(Object.keys(chains).map(getPath));
  for (const names of selections) {
    const report = await buildReport({ chainFiles: names.map(getPath) });
    expect([report.chains.length, findQuantity(report, "b[1]").draws.mean]).toEqual([2, 17]);
  }
});

import { mkdirSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { expandWildcards } from "../../../src/engine/wildcards";
import { createTempDirectory } from "../../support/analyses";

const NAMES = ["a_1.csv", "a_2.csv", "a_10.csv", "a_1xcsv", ".a_3.csv", "b (é)[1].csv"];

test.each([
  ["a_*.csv", ["a_1.csv", "a_2.csv", "a_10.csv"]],
  ["*_?.csv", ["a_1.csv", "a_2.csv"]],
  ["b (é)[1]*", ["b (é)[1].csv"]],
  ["a_*/out.csv", ["a_dir.csv/out.csv"]],
  ["absent.csv", ["absent.csv"]],
])("%s expands to %j", (pattern, names) => {
  const getPath = createTempDirectory(Object.fromEntries(NAMES.map((name) => [name, ""])));
  mkdirSync(getPath("a_dir.csv"));
  writeFileSync(getPath("a_dir.csv/out.csv"), "");
  expect(expandWildcards([getPath(pattern)])).toEqual(names.map((name) => getPath(name)));
});

test.skipIf(process.platform === "win32")("a path that names a file is not expanded", () => {
  const getPath = createTempDirectory({ "a?.csv": "", "a1.csv": "" });
  expect(expandWildcards([getPath("a?.csv")])).toEqual([getPath("a?.csv")]);
});

test("a wildcard that matches nothing is refused", () => {
  expect(() => expandWildcards([createTempDirectory()("missing/*.csv")])).toThrow("No file matches");
});

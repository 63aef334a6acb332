import { expect, test } from "vitest";
import { inspectFiles, captureInputError } from "../../../support/tables";

const TEXT = "mu,t[1],t[2],energy__\n1,2,3,4\n5,6,7,8\n9,10,11,12\n";

test.each([
  ["a name", "MU", ["mu"]],
  ["an array's name", "t", ["t[1]", "t[2]"]],
  ["a position", "3", ["t[2]"]],
  ["a sampler's column", "energy__", ["energy__"]],
])("a request can pick quantities by %s", (_, column, names) => {
  expect(inspectFiles(TEXT, { columns: [column] }).names).toEqual(names);
});

test("positions do not count R's row names", () => {
  expect(inspectFiles('"a","b"\n"1",1,2\n"2",3,4\n', { columns: ["2"] }).names).toEqual(["b"]);
});

test("selected lines of a column are one chain, whatever the other columns hold", () => {
  const text = "x,y\n1,2\n3,oops\n5,6\n7,8\n";
  expect(inspectFiles(text, { columns: ["x"], rows: [[3, 4]] }).values).toEqual({ x: [[3, 5]] });
});

test("an unknown quantity is refused with the known ones", async () => {
  expect((await captureInputError(() => inspectFiles(TEXT, { columns: ["nu"] }))).message).toMatch(
    /no quantity "nu". There are mu, t\[1\]/,
  );
});

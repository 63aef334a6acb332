import { expect, test } from "vitest";
import { createUniqueTitles } from "../../../src/editor/titles";

test("equal titles get the shortest distinct suffix of their directories", () => {
  const paths = ["/runs/a/out/fit.csv", "/runs/b/out/fit.csv", "/runs/c/fit.csv"];
  expect(createUniqueTitles(paths.map((path) => ({ title: "fit", path })))).toEqual([
    "fit — a/out",
    "fit — b/out",
    "fit — c",
  ]);
});

test("titles from one directory, and reserved titles, are told apart by number", () => {
  const entries = [{ title: "y", path: "/a/t.csv" }, { title: "y", path: "/a/t.csv" }, { title: "z" }];
  expect(createUniqueTitles(entries, ["z"])).toEqual(["y", "y (2)", "z (2)"]);
});

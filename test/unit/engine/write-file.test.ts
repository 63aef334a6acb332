import { chmodSync, linkSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { removeTemporaryFiles } from "../../../src/engine/temporary-files";
import { writeAtomically } from "../../../src/engine/write-file";
import { createTempDirectory } from "../../support/analyses";

test("until a write ends the old file is whole, and a failure leaves it and nothing else", async () => {
  const resolvePath = createTempDirectory({ "out.csv": "old" });
  function* generateFailingContent() {
    yield "new".repeat(100_000);
    throw new Error(`met ${readFileSync(resolvePath("out.csv"))}`);
  }
  await expect(writeAtomically(resolvePath("out.csv"), generateFailingContent(), [])).rejects.toThrow("met old");
  expect([readdirSync(resolvePath()), readFileSync(resolvePath("out.csv"), "utf8")]).toEqual([["out.csv"], "old"]);
});

test.each(["data.csv", "soft.csv", "hard.csv", "here/data.csv"])("an input is not replaced as %s", async (name) => {
  const resolvePath = createTempDirectory({ "data.csv": "data" });
  symlinkSync(resolvePath("data.csv"), resolvePath("soft.csv"));
  linkSync(resolvePath("data.csv"), resolvePath("hard.csv"));
  symlinkSync(resolvePath(), resolvePath("here"));
  await expect(writeAtomically(resolvePath(name), "new", [resolvePath("data.csv")])).rejects.toThrow("is an input");
  expect(readFileSync(resolvePath("data.csv"), "utf8")).toBe("data");
});

test("a link to another file stays a link", async () => {
  const resolvePath = createTempDirectory({ "out.csv": "old" });
  symlinkSync(resolvePath("out.csv"), resolvePath("link.csv"));
  await writeAtomically(resolvePath("link.csv"), "new", []);
  expect([lstatSync(resolvePath("link.csv")).isSymbolicLink(), readFileSync(resolvePath("out.csv"), "utf8")]).toEqual([
    true,
    "new",
  ]);
});

test("a dangling link is written through", async () => {
  const resolvePath = createTempDirectory();
  symlinkSync("out.csv", resolvePath("link.csv"));
  await writeAtomically(resolvePath("link.csv"), "new", []);
  expect(readFileSync(resolvePath("out.csv"), "utf8")).toBe("new");
});

test.each([0o600, 0o666, 0o775])("a replaced file keeps its mode %d, whatever the umask", async (mode) => {
  const path = createTempDirectory({ "out.csv": "old" })("out.csv");
  chmodSync(path, mode);
  await writeAtomically(path, "new", []);
  expect(statSync(path).mode & 0o777).toBe(mode);
});

test("an unfinished write can be removed by its target's path", async () => {
  const resolvePath = createTempDirectory({ "out.csv": "old" });
  const fileCounts = [];
  function* generateContent() {
    fileCounts.push(readdirSync(resolvePath()).length);
    removeTemporaryFiles(resolvePath("out.csv"));
    fileCounts.push(readdirSync(resolvePath()).length);
    yield "new";
  }
  await expect(writeAtomically(resolvePath("out.csv"), generateContent(), [])).rejects.toThrow("Cannot write");
  expect(fileCounts).toEqual([2, 1]);
});

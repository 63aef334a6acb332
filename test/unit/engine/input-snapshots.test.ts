import { createHash } from "node:crypto";
import { appendFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { createMemorySource } from "../../../src/core/io/source";
import { computeHash } from "../../../src/engine/hash-file";
import { InputSnapshots } from "../../../src/engine/input-snapshots";
import { createTempDirectory } from "../../support/analyses";

const sha256 = (text) => `sha256:${createHash("sha256").update(text).digest("hex")}`;
const hashText = (text) => computeHash(createMemorySource("t.csv", Buffer.from(text)));
const LARGE_TEXT = "1\n".repeat(2 ** 21);

describe("the hash of a file", () => {
  test.each(["y\n1\n", "y\r\n1\r\n", "y\r1\r", "\ufeffy\r\n1\n"])("is that of LF text for %j", (text) => {
    expect(hashText(text)).toBe(sha256("y\n1\n"));
  });

  test.each(["y\n1\r2\n", "y\n12\r", "\0\r\n\r"])("keeps a CR that is data, in %j", (text) => {
    expect(hashText(text)).toBe(sha256(text));
  });

  test("normalises a CRLF that spans two blocks", () => {
    const start = `y\n${"1".repeat(2 ** 20 - 3)}`;
    expect(hashText(`${start}\r\n2\r\n`)).toBe(sha256(`${start}\n2\n`));
  });
});

describe("a snapshot", () => {
  async function trackFile(text, read = () => {}, options = {}) {
    const path = createTempDirectory({ "t.csv": text })("t.csv");
    const snapshots = new InputSnapshots(options.document && new Map([[path, Buffer.from(options.document)]]));
    await snapshots.track([path], async () => read(path), options);
    return { path, getHash: () => snapshots.getHash(path) };
  }

  test("hashes the bytes that were read, not those present at saving", async () => {
    const { path, getHash } = await trackFile("y\n1\n");
    writeFileSync(path, "y\n2\n");
    expect(await getHash()).toBe(sha256("y\n1\n"));
  });

  test("hashes a large file on demand, and refuses if it has changed", async () => {
    expect(await (await trackFile(LARGE_TEXT)).getHash()).toBe(sha256(LARGE_TEXT));
    const { path, getHash } = await trackFile(LARGE_TEXT);
    appendFileSync(path, "2\n");
    await expect(getHash()).rejects.toThrow("t.csv has changed since it was analysed");
  });

  test("refuses a file that changes while it is read, unless it is a chain that grows", async () => {
    const append = (path) => appendFileSync(path, "2\n");
    const truncate = (path) => writeFileSync(path, "y\n");
    await expect(trackFile("y\n1\n", append)).rejects.toThrow("t.csv changed while it was being read");
    await expect(trackFile("y\n1\n", truncate, { mayGrow: true })).rejects.toThrow("changed while");
    const { getHash } = await trackFile("y\n1\n", append, { mayGrow: true });
    await expect(getHash()).rejects.toThrow("has changed since it was analysed");
  });

  test("of an edited document has a hash once the document is saved", async () => {
    const { path, getHash } = await trackFile("y\n1\n", undefined, { document: "y\n2\n" });
    await expect(getHash()).rejects.toThrow("Save the data first");
    writeFileSync(path, "y\r\n2\r\n");
    expect(await getHash()).toBe(sha256("y\n2\n"));
  });
});

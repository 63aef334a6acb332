import { expect, test, vi } from "vitest";
import { findLayout } from "../../../src/core/io/csv/structure/layout";
import { useTextSource } from "../../../src/engine/sources";
import { captureInputError } from "../../support/tables";

// The product loads the decoders from a bundle of their own.
vi.mock("../../../src/engine/formats/load-libraries", async () => {
  const libraries = await import("@exodus/bytes/encoding.js");
  return { loadEncodings: () => libraries };
});

// "id,気温" as iconv writes it in Shift-JIS.
const SHIFT_JIS = Buffer.from("id,\x8b\x43\x89\xb7\n1,4\n2,6\n", "latin1");

function readNames(bytes, encoding) {
  const listNames = (source) => findLayout(source, { asked: [], encoding }).columns.map(({ name }) => name);
  return useTextSource("t.csv", new Map([["t.csv", bytes]]), listNames, encoding);
}

test("illegible names are asked about, and one choice reads them", async () => {
  const { choices } = await captureInputError(() => readNames(SHIFT_JIS));
  const readings = await Promise.all(choices.map(({ change }) => readNames(SHIFT_JIS, change.encoding)));
  expect(readings).toContainEqual(["id", "気温"]);
});

test("a byte-order mark overrides the named encoding", async () => {
  expect(await readNames(Buffer.from("\ufeffid,気温\n1,4\n"), "shift_jis")).toEqual(["id", "気温"]);
});

test("an unknown encoding is refused", async () => {
  expect((await captureInputError(() => readNames(SHIFT_JIS, "klingon"))).message).toMatch(/no encoding "klingon"/);
});

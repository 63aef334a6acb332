import { expect, test } from "vitest";
import { createDecoder, detectEncoding } from "../../../src/core/io/encoding";
import { readTestTable, readColumnValues } from "../../support/tables";

const TEXT = "café,y\nÖl,1\nthé,2\nthé,3\n";
const readLabels = async (bytes, by) =>
  (await readTestTable(bytes, { columns: ["y"], by })).groups.map(({ labels }) => labels[0]);

test.each([
  ["UTF-8", Buffer.from(TEXT)],
  ["UTF-8 with a byte-order mark", Buffer.from(`\ufeff${TEXT}`)],
  ["UTF-8 with separate accents", Buffer.from(TEXT.normalize("NFD"))],
  ["Windows-1252", Buffer.from(TEXT, "latin1")],
])("names and labels are read in %s", async (_, bytes) => {
  expect(await readLabels(bytes, ["café"])).toEqual(["Öl", "thé"]);
});

test.each([
  ["little-endian", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
  ["big-endian", Buffer.from(`\ufeff${TEXT}`, "utf16le").swap16()],
  ["little-endian with no byte-order mark", Buffer.from(TEXT, "utf16le")],
  ["big-endian with no byte-order mark", Buffer.from(TEXT, "utf16le").swap16()],
])("UTF-16 is recognised and decoded: %s", (_, bytes) => {
  expect(createDecoder(detectEncoding(bytes)).decode(bytes)).toBe(TEXT);
});

test("a stray zero byte does not make a file UTF-16", () => {
  expect(detectEncoding(Buffer.from("g,y\na\0,1\nbb\0,2\nc,3\nd,4\n"))).toBe("UTF-8");
});

test("Windows-1252 keeps its euro sign, dash and no-break space", async () => {
  expect(await readColumnValues(Buffer.from("id;y\na;1\xA0234,5 \x80\nb;\x962,5\n", "latin1"))).toEqual([1234.5, -2.5]);
});

test("an accent is read rightly as the last byte of a long file that is otherwise ASCII", async () => {
  const bytes = Buffer.from(`y,g\n${"1,tea\n".repeat(30_000)}2,caf\xE9`, "latin1");
  expect(await readLabels(bytes, ["g"])).toEqual(["tea", "café"]);
});

test("other scripts and emoji come through in UTF-8", async () => {
  expect(await readLabels("g,y\n対照,1\nопыт,2\n🌱,3\n", ["g"])).toEqual(["対照", "опыт", "🌱"]);
});

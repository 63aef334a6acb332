import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { range } from "../../../../src/core/math/arrays";
import { BlockReader } from "../../../../src/core/io/csv/scanner/blocks";
import { Row } from "../../../../src/core/io/csv/scanner/row";
import { readTestTable, captureInputError, createTestSource } from "../../../support/tables";

const DELIMITERS = { comma: ",", semicolon: ";", tab: "\t", pipe: "|" };
const dialect = fc.record({
  separator: fc.constantFrom(...Object.keys(DELIMITERS)),
  lineEnd: fc.constantFrom("\n", "\r\n", "\r"),
  quotesAll: fc.boolean(),
  endsLine: fc.boolean(),
});
const text = fc.string({ unit: fc.constantFrom(...'ab7é ,;|\t""\n\n\r'), maxLength: 6 });

function write(records, { separator, lineEnd, quotesAll, endsLine }) {
  const field = (value) => (quotesAll || /[",;|\t\r\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value);
  return (
    records.map((record) => record.map(field).join(DELIMITERS[separator])).join(lineEnd) + (endsLine ? lineEnd : "")
  );
}

function parseWithPeer(csv, { separator, lineEnd }) {
  return parse(csv, { delimiter: DELIMITERS[separator], record_delimiter: lineEnd, relax_column_count: true });
}

test("rows and fields are those that csv-parse finds, at every block size", () => {
  const records = fc.array(fc.array(text, { minLength: 2, maxLength: 4 }), { minLength: 1, maxLength: 6 });
  const property = fc.property(records, dialect, (table, style) => {
    const csv = write(table, style);
    const expected = JSON.stringify(parseWithPeer(csv, style).map((record) => record.map((value) => value.trim())));
    const source = createTestSource(csv);
    for (let size = 2; size <= source.size + 1; size++) {
      const block = new BlockReader(source, style.separator, { from: 0, to: source.size, line: 1 }, size);
      const rows = [];
      while (block.next()) rows.push(...range(block.rows).map((row) => new Row(block, row).texts()));
      expect(JSON.stringify(rows)).toBe(expected);
    }
  });
  fc.assert(property, { seed: 2, numRuns: 150 });
});

test("so are those of long and crowded rows, in which quotes span many bytes", () => {
  const long = fc.string({ unit: fc.constantFrom(...'aaaaaaab7 ,;|\t"\n\r'), maxLength: 100, size: "max" });
  const record = fc.array(fc.oneof(long, fc.constant(""), text), { minLength: 2, maxLength: 40, size: "max" });
  const property = fc.property(fc.array(record, { minLength: 1 }), dialect, fc.nat(4000), (table, style, size) => {
    const csv = write(table, style);
    const source = createTestSource(csv);
    const block = new BlockReader(source, style.separator, { from: 0, to: source.size, line: 1 }, size);
    const rows = [];
    while (block.next()) rows.push(...range(block.rows).map((row) => new Row(block, row).texts()));
    expect(rows).toEqual(parseWithPeer(csv, style).map((values) => values.map((value) => value.trim())));
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
});

test("a row is read once, however far it reaches past the end of its chunk", async () => {
  for (const length of [1000, 1030, 5000, 140_000, 600_000]) {
    const csv = `note,y\n${"a,1\n".repeat(300)}"${"b,\n".repeat(length / 3)}",2\n${"c,3\n".repeat(300)}`;
    for (const chunkBytes of [1201, 1210, 70_000]) {
      const [{ values, lines }] = (await readTestTable(csv, { columns: ["y"], chunkBytes })).groups;
      expect([...values]).toEqual([...Array(300).fill(1), 2, ...Array(300).fill(3)]);
      expect(lines.at(-1)).toBe(602 + Math.floor(length / 3));
    }
  }
});

test("values, labels and lines are those that csv-parse finds, at every chunk size", async () => {
  const record = fc.tuple(
    text,
    fc.integer({ min: -999, max: 999 }).map((value) => String(value / 4)),
    text,
  );
  const property = fc.asyncProperty(fc.array(record, { minLength: 1, maxLength: 6 }), dialect, async (table, style) => {
    const csv = write([["g", "y", "note"], ...table.map(([label, ...rest]) => [`${label}x`, ...rest])], style);
    let line = 2;
    const expected = parseWithPeer(csv, style)
      .slice(1)
      .map((fields) => {
        const row = [line, fields[0].trim(), Number(fields[1])];
        line += fields.join().split(/\r\n?|\n/).length;
        return row;
      });
    for (let chunkBytes = 1; chunkBytes <= csv.length; chunkBytes++) {
      const { groups } = await readTestTable(csv, {
        columns: ["y"],
        by: ["g"],
        separator: style.separator,
        chunkBytes,
      });
      const rows = groups.flatMap(({ labels, values, lines }) =>
        [...values].map((value, i) => [lines[i], labels[0], value]),
      );
      expect(rows.sort(([a], [b]) => a - b)).toEqual(expected);
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 30 });
}, 60_000);

test("rows inside a quoted field are not data, wherever a chunk begins", async () => {
  const csv = 'note,y\na,1\n"b,2\nc,3\nd,<4\n""e"",5\nf",6\ng,7\n';
  for (let chunkBytes = 1; chunkBytes < csv.length; chunkBytes++) {
    const { groups } = await readTestTable(csv, { columns: ["y"], chunkBytes });
    expect([...groups[0].values]).toEqual([1, 6, 7]);
  }
});

test("the first error is reported with its line in the file, at any chunk size", async () => {
  const csv = 'note,y\n"a\nb",1\nc,2\nd,3,3\ne,4\nf,5,5\ng,6\n';
  for (let chunkBytes = 1; chunkBytes < csv.length; chunkBytes++) {
    expect((await captureInputError(() => readTestTable(csv, { columns: ["y"], chunkBytes }))).message).toMatch(
      /line 5:/,
    );
  }
});

test("no row is lost where the search for notes below the table starts within quotes", async () => {
  for (const padding of range(12)) {
    const csv = `note,y\n${'"a\n",1\n'.repeat(3000)}"${"b".repeat(padding)}\n",1\n`;
    expect((await readTestTable(csv, { columns: ["y"] })).groups[0].tally.n).toBe(3001);
  }
});

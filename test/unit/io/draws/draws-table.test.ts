import fc from "fast-check";
import { expect, test } from "vitest";
import { appendRows } from "../../../../src/core/io/draws/draws-table";
import { assembleTables } from "../../../../src/core/io/draws/read-draws";
import { InputError } from "../../../../src/core/errors";
import { range } from "../../../../src/core/math/arrays";
import {
  readDrawsTable,
  inspectFiles,
  simplifyDraws,
  captureInputError,
  createTestSource,
} from "../../../support/tables";

const GROWING = { settled: false, files: 1 };
const getValues = (table) => simplifyDraws(assembleTables([table]).draws);
const X = [1.25, -22.5, 333, 0.004];

// Each case is what the sampler has written at the first look, and what it goes on to write.
const RUNS = [
  [
    "Stan",
    "# stan_version_major = 2\nlp__,x\n",
    "-1,1.25\n# Adaptation terminated\n-2,-22.5\n-3,333\n-4,4e-03\n# Elapsed Time\n",
  ],
  ["a log with CRLF", "state\tx\t\r\n", "0\t1.25\t\r\n10\t-22.5\t\r\n20\t333\t\r\n30\t4e-03\t\r\n"],
  ["R's quoted rows", '"","x"\n"1",1.25\n', '"2",-22.5\n"3",333\n"4",4e-03\n'],
  ["a plain table", "x,y\n1.25,0\n", "-22.5,0\n333,0\n4e-03,0\n"],
];

test.each(RUNS)(
  "%s, written a byte at a time, never shows half a number and ends as if read at once",
  (_, start, rest) => {
    const table = readDrawsTable(start, { settled: false });
    for (const length of range(rest.length + 1)) {
      const [x] = getValues(appendRows(table, createTestSource(start + rest.slice(0, length)), GROWING)).values.x;
      expect(x).toEqual(X.slice(0, x.length));
    }
    const { values, lines, burnIn } = inspectFiles(start + rest);
    expect(getValues(table)).toMatchObject({ values: { ...values, x: [X] }, lines, burnIn });
  },
);

test.each(RUNS)("%s can be opened at any byte, and followed from there", (_, start, rest) => {
  for (const length of range(rest.length)) {
    const table = readDrawsTable(start + rest.slice(0, length), { settled: false });
    expect(getValues(appendRows(table, createTestSource(start + rest), GROWING)).values.x).toEqual([X]);
  }
});

test("a last line that seemed whole is read again if it grows", () => {
  const table = readDrawsTable("x,y\n1,2\n3,4");
  expect(getValues(table).values.y).toEqual([[2, 4]]);
  expect(getValues(appendRows(table, createTestSource("x,y\n1,2\n3,4.5\n5,6\n"), GROWING)).values.y).toEqual([
    [2, 4.5, 6],
  ]);
});

test("only new bytes are read, and the draws survive as their store grows", () => {
  let text = "state\tx\n";
  const table = readDrawsTable(text);
  for (const round of range(20)) {
    const previousLength = text.length;
    text += range(50)
      .map((row) => `${round * 50 + row}\t${round * 50 + row}\n`)
      .join("");
    const source = createTestSource(text);
    const read = (into, position) => {
      expect(position).toBeGreaterThanOrEqual(previousLength - 1);
      return source.read(into, position);
    };
    appendRows(table, { ...source, read }, GROWING);
  }
  expect(getValues(table).values.x).toEqual([range(1000)]);
});

test("a file too large for memory is refused after its first block", async () => {
  const start = createTestSource(`state\tx\n${"1\t2\n".repeat(50_000)}`);
  const table = readDrawsTable("state\tx\n");
  expect((await captureInputError(() => appendRows(table, { ...start, size: 2 ** 32 }, GROWING))).message).toMatch(
    /limit/,
  );
});

test("any bytes give draws or a message for the user", () => {
  const opening = fc.constantFrom(
    "",
    "# stan_version_major = 2\n",
    "state\t",
    "Iteration\tx\tv[1]\n",
    "x,.chain\n",
    "1 2\n",
  );
  const pieces = ["\n", "\n", "\r", ",", ",", "\t", " ", '"', "#", "x", "lp__", "1", "2.5", "-", "nan", "chain", "('"];
  const rest = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 25, size: "max" });
  const succeedsOrRejectsInput = (start, more, index, settled) => {
    try {
      return inspectFiles(start + more, { index, settled }).draws.chains.length > 0;
    } catch (error) {
      if (error instanceof InputError) return true;
      throw error;
    }
  };
  const index = fc.constantFrom(undefined, undefined, undefined, "a 1 1\n");
  fc.assert(fc.property(opening, rest, index, fc.boolean(), succeedsOrRejectsInput), {
    seed: 6,
    numRuns: 2000,
  });
}, 120_000);

import fc from "fast-check";
import { expect, test } from "vitest";
import { BUFFERS } from "../../../../../src/core/io/csv/scanner/buffers";
import { interpretCell } from "../../../../../src/core/io/csv/cells/cell";
import { NumberRun, readNumbers } from "../../../../../src/core/io/csv/cells/plain-number";

const RUNS = { seed: 1, numRuns: 10_000 };
const digits = (maxLength) =>
  fc.string({ unit: fc.constantFrom(..."0123456789"), minLength: 1, maxLength, size: "max" });

function readPlain(text, mark = ".") {
  // Between neighbours that would show if they were read. The comma is also one of the marks.
  const bytes = new TextEncoder().encode(`9${text},999`);
  BUFFERS.bytes.set(bytes);
  BUFFERS.marks.set([0, bytes.length - 4]);
  const run = new NumberRun(mark);
  readNumbers(run, 0, 1);
  return run.values[0];
}

function agreesWithNumber(text) {
  const expected = Number.isFinite(Number(text)) ? Number(text) : NaN;
  return Object.is(readPlain(text), expected) && Object.is(readPlain(text.replace(".", ","), ","), expected);
}

test("any digits and exponent are rounded as Number() rounds them", () => {
  const exponent = fc.oneof(fc.constant(""), fc.integer({ min: -30, max: 30 }), fc.integer({ min: -340, max: 320 }));
  const written = fc
    .tuple(fc.constantFrom("", "-", "+"), digits(12), digits(16), exponent)
    .map(([sign, whole, fraction, power]) => `${sign}${whole}.${fraction}${power === "" ? "" : `e${power}`}`);
  fc.assert(fc.property(written, agreesWithNumber), RUNS);
});

test("a double that is written with 15 to 21 digits is read as Number() reads it", () => {
  const written = fc
    .tuple(fc.double({ min: 1e-6, max: 1e18, noNaN: true }), fc.integer({ min: 15, max: 21 }))
    .map(([value, precision]) => value.toPrecision(precision));
  fc.assert(fc.property(written, agreesWithNumber), RUNS);
});

test("numbers at and next to the midpoint of two doubles are rounded rightly", () => {
  const nearMidpoint = fc
    .tuple(fc.bigInt(2n ** 52n, 2n ** 53n - 1n), fc.integer({ min: 1, max: 6 }), fc.bigInt(-1n, 1n))
    .map(([mantissa, decimals, nudge]) => {
      const all = String((2n * mantissa + 1n) * 5n ** BigInt(decimals) + nudge);
      return `${all.slice(0, -decimals)}.${all.slice(-decimals)}`;
    });
  fc.assert(fc.property(nearMidpoint, agreesWithNumber), RUNS);
});

test.each(["9007199254740993", "1e23", "2.2250738585072011e-308", "4.9e-324", "1.7976931348623157e308", "-0", "0e999"])(
  "the hard case %s is rounded rightly",
  (text) => expect(agreesWithNumber(text)).toBe(true),
);

test("whatever the fast reader accepts, the full one reads as the same number", () => {
  const text = fc.string({ unit: fc.constantFrom(...'0125.,e-+ "'), maxLength: 7 });
  const agree = (written) => {
    const value = readPlain(written);
    const bare = written.trim().replace(/^"(.*)"$/, "$1");
    return Number.isNaN(value) || Object.is(interpretCell(bare).point, value);
  };
  fc.assert(fc.property(text, agree), RUNS);
});

test("a run of cells gives the values and stops of the same cells read one by one", () => {
  const cells = fc.integer({ min: 1, max: 5 }).chain((decimals) => {
    const fixed = fc
      .tuple(fc.constantFrom("", "-"), digits(5), digits(decimals))
      .map(([sign, whole, fraction]) => `${sign}${whole}.${fraction.padEnd(decimals, "0")}`);
    const other = fc.string({ unit: fc.constantFrom(..."019.,-e é"), maxLength: 8 });
    return fc.array(fc.oneof({ arbitrary: fixed, weight: 5 }, { arbitrary: other, weight: 1 }), { minLength: 2 });
  });
  const property = fc.property(cells, fc.integer({ min: 1, max: 7 }), (texts, forms) => {
    const bytes = new TextEncoder().encode(`${texts.join(";")};`);
    BUFFERS.bytes.set(bytes);
    BUFFERS.marks.set([-1, ...[...bytes.keys()].filter((offset) => bytes[offset] === 59)]);
    const readCells = (batchSize) => {
      const starts = Int32Array.from(texts.keys());
      const run = Object.assign(new NumberRun("."), { forms, starts, values: new Float64Array(texts.length) });
      const stops = [];
      for (let index = 0; index < texts.length;) {
        const end = Math.min(index + batchSize, texts.length);
        index = readNumbers(run, index, end);
        if (index < end) stops.push(index++);
      }
      return { stops, values: [...run.values] };
    };
    expect(readCells(texts.length)).toEqual(readCells(1));
  });
  fc.assert(property, { ...RUNS, numRuns: 3000 });
});

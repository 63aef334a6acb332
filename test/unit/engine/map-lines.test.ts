import fc from "fast-check";
import { expect, test } from "vitest";
import { mapLineRanges } from "../../../src/engine/map-lines";

/** Each character is a line. */
const mapRange = (first: number, last: number, oldText: string, newText: string) =>
  mapLineRanges([[first, last]], [...oldText], [...newText]);

test.each([
  ["a line above is deleted", "bCDEf", [2, 4]],
  ["lines are inserted at both boundaries", "abxCDEyf", [4, 6]],
  ["a line is inserted within the range", "abCxDEf", [3, 6]],
  ["the first selected line is deleted", "abDEf", [3, 4]],
  ["lines on both sides of a boundary are edited", "axyDEf", [3, 5]],
  ["every line is edited", "uvwxyz", [3, 5]],
])("a range is followed when %s", (_, newText, expected) => {
  expect(mapRange(3, 5, "abCDEf", newText)).toEqual([[expected]]);
});

test.each([
  ["the lines are reversed", "fEDCba"],
  ["a selected line moves out", "CabDEf"],
  ["a replacement crosses a boundary", "axDEf"],
])("a range is not followed when %s", (_, newText) => {
  expect(mapRange(3, 5, "abCDEf", newText)).toEqual([]);
});

test("a deletion among repeated lines at a boundary has two readings", () => {
  expect(mapRange(3, 4, "y007", "y07")).toEqual([[[3, 3]], [[2, 3]]]);
});

test("the selected lines are found after any insertions and deletions outside them", () => {
  const edits = fc.array(fc.constantFrom("keep", "delete", "insert"), { maxLength: 20 });
  const applyEdits = (actions: string[], prefix: string) => ({
    oldLines: actions.flatMap((action, index) => (action === "insert" ? [] : [`${prefix}${index}`])),
    newLines: actions.flatMap((action, index) => (action === "delete" ? [] : [`${prefix}${index}`])),
  });
  const property = fc.property(edits, fc.integer({ min: 1, max: 5 }), edits, (editsAbove, count, editsBelow) => {
    const [above, below] = [applyEdits(editsAbove, "above"), applyEdits(editsBelow, "below")];
    const selected = Array.from({ length: count }, (_, index) => `selected${index}`);
    const candidates = mapLineRanges(
      [[above.oldLines.length + 1, above.oldLines.length + count]],
      [...above.oldLines, ...selected, ...below.oldLines],
      [...above.newLines, ...selected, ...below.newLines],
    );
    expect(candidates).toEqual([[[above.newLines.length + 1, above.newLines.length + count]]]);
  });
  fc.assert(property, { seed: 1 });
});

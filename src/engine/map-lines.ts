import { diffArrays } from "diff";

/** Inclusive ranges of one-based line numbers. */
export type LineRanges = [first: number, last: number][];

/** Bounds the diff, whose time is quadratic in the number of edited lines. */
const MAX_EDIT_LENGTH = 2000;

/**
 * Marks the lines of `newLines` that correspond to the marked lines of `oldLines`. Returns undefined if an edit
 * crosses the boundary of a marked range, or moves a line across one.
 */
function transferMarks(oldLines: string[], marks: boolean[], newLines: string[]): boolean[] | undefined {
  // Too many differences are one replacement of every line, as after the insertion of a column.
  const changes = diffArrays(oldLines, newLines, { maxEditLength: MAX_EDIT_LENGTH }) ?? [
    { removed: true, added: false, value: oldLines },
    { removed: false, added: true, value: newLines },
  ];
  const blocks: boolean[][] = [];
  const removedLines = new Set(changes.flatMap(({ removed, value }) => (removed ? value : [])));
  const oldIndexes = new Map(oldLines.map((line, index) => [line, index]));
  let oldIndex = 0;
  let replacedMarks: boolean[] = [];
  for (const { added, removed, value } of changes) {
    if (!added) {
      const oldMarks = marks.slice(oldIndex, (oldIndex += value.length));
      if (!removed) blocks.push(oldMarks);
      replacedMarks = removed ? oldMarks : [];
      continue;
    }
    const context = replacedMarks.length > 0 ? replacedMarks : [marks[oldIndex - 1] && marks[oldIndex]];
    const isOneToOne = replacedMarks.length === value.length;
    if (!isOneToOne && context.some((mark) => mark !== context[0])) return undefined;
    const block = isOneToOne ? replacedMarks : value.map(() => context[0] === true);
    const hasMovedLine = value.some(
      (line, index) => removedLines.has(line) && marks[oldIndexes.get(line) as number] !== block[index],
    );
    if (hasMovedLine) return undefined;
    blocks.push(block);
  }
  return blocks.flat();
}

function convertMarksToRanges(marks: boolean[]): LineRanges {
  const ranges: LineRanges = [];
  marks.forEach((isMarked, index) => {
    if (isMarked && marks[index - 1]) ranges[ranges.length - 1][1]++;
    else if (isMarked) ranges.push([index + 1, index + 1]);
  });
  return ranges;
}

/**
 * Returns the ranges of `newLines` that may correspond to `ranges` of `oldLines`: one candidate if the edit is
 * unambiguous, two if repeated lines allow different results, and none if the edit cannot be followed.
 */
export function mapLineRanges(ranges: LineRanges, oldLines: string[], newLines: string[]): LineRanges[] {
  const marks = oldLines.map(() => false);
  for (const [first, last] of ranges) marks.fill(true, first - 1, last);
  // Among repeated lines a diff deletes the last, so the diff of the reversed texts exposes the ambiguity.
  const forward = transferMarks(oldLines, marks, newLines);
  const backward = transferMarks(oldLines.toReversed(), marks.toReversed(), newLines.toReversed())?.reverse();
  if (!forward || !backward) return [];
  const [forwardText, backwardText] = [forward, backward].map((candidate) =>
    newLines.filter((_, index) => candidate[index]).join("\n"),
  );
  return (forwardText === backwardText ? [forward] : [forward, backward]).map(convertMarksToRanges);
}

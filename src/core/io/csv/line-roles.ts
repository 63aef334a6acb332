import { sum } from "../../math/arrays";
import { formatCount } from "../../text/text";
import { formatLocation, type TableOrigin } from "../formats/origin";

/** What a line is, if it is not data. */
export type LineRole = "header" | "units" | "note" | "comment" | "summary" | "other-table" | "blank" | "rule";

/** Consecutive lines of one role. Lines count from 1, and both ends are included. */
export interface ExcludedRange {
  from: number;
  to: number;
  role: LineRole;
}

/** For each role. A file with doubled line ends has a blank range after every row. */
export const MAX_LISTED_RANGES = 500;

const ROLE_LABELS: Record<LineRole, string> = {
  header: "header",
  units: "units",
  note: "notes",
  comment: "comment",
  summary: "summary",
  "other-table": "another table",
  blank: "blank",
  rule: "rule",
};

export function formatExcludedRange({ from, to, role }: ExcludedRange, origin?: TableOrigin): string {
  if (origin) {
    const locations = [...new Set([from, to])].map((line) => formatLocation(origin, line));
    return `${locations.join(" to ")}: ${ROLE_LABELS[role]}`;
  }
  return `${from === to ? `line ${from}` : `lines ${from}–${to}`}: ${ROLE_LABELS[role]}`;
}

/** Sorts ranges, joins adjacent ones of one role, and keeps the first `MAX_LISTED_RANGES` of each role. */
export function normalizeRanges(ranges: ExcludedRange[]): ExcludedRange[] {
  const joined: ExcludedRange[] = [];
  for (const range of ranges.toSorted((a, b) => a.from - b.from)) {
    const last = joined.at(-1);
    if (last?.role === range.role && last.to + 1 === range.from) last.to = range.to;
    else joined.push({ ...range });
  }
  const counts = new Map<LineRole, number>();
  return joined.filter(
    ({ role }) => (counts.set(role, (counts.get(role) ?? 0) + 1).get(role) as number) <= MAX_LISTED_RANGES,
  );
}

const MAX_DESCRIBED_RANGES = 12;

/** A sentence on the lines that are not data, unless that is only a header on line 1. Blank lines are listed last. */
export function describeExcludedLines(table: {
  excludedLines: ExcludedRange[];
  excludedLineCount: number;
  origin?: TableOrigin;
}): string[] {
  const { excludedLines, excludedLineCount } = table;
  if (excludedLines.every(({ to, role }) => role === "header" && to === 1)) return [];
  const listed = excludedLines
    .toSorted((a, b) => Number(a.role === "blank") - Number(b.role === "blank"))
    .slice(0, MAX_DESCRIBED_RANGES)
    .sort((a, b) => a.from - b.from);
  const otherCount = excludedLineCount - sum(listed.map(({ from, to }) => to - from + 1));
  const rest = otherCount > 0 ? `; and ${formatCount(otherCount, "other line")}` : "";
  return [`Not read as data: ${listed.map((range) => formatExcludedRange(range, table.origin)).join("; ")}${rest}.`];
}

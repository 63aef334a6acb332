import type { BenchmarkOrigin } from "./benchmarks/benchmark-table";

/** One file of a directory. Its line `n` is line `n + lineOffset` of the table, from the table's line `firstLine` on. */
export interface PartOrigin {
  name: string;
  firstLine: number;
  lineOffset: number;
}

/** What a table was converted from. The table's lines are translated back into locations that the user can find. */
export type TableOrigin =
  | { kind: "sheet"; sheet: string; sheets: string[] }
  /** Line 1 is a generated header, so record `n` is on line `n + 1`. */
  | { kind: "records"; noun: "row" | "record" }
  | { kind: "parts"; parts: PartOrigin[] }
  | BenchmarkOrigin;

/** Whether the numbers are stored as numbers, and so have no notation to detect. */
export function hasTypedNumbers(origin: TableOrigin | undefined): boolean {
  return origin !== undefined && origin.kind !== "parts";
}

/** "A" for field 0, and "AA" for field 26. */
export function formatColumnLetters(field: number): string {
  return (field >= 26 ? formatColumnLetters(Math.floor(field / 26) - 1) : "") + String.fromCharCode(65 + (field % 26));
}

/** `Harvest!B7`, `record 6` or `line 3 of part-00001.csv`. Without `field`, a sheet's location is a row. */
export function formatLocation(origin: TableOrigin | undefined, line: number, field?: number): string {
  switch (origin?.kind) {
    case undefined:
      return `line ${line}`;
    case "sheet": {
      if (field === undefined) return `row ${line}`;
      const { sheet } = origin;
      const prefix = /^[\p{L}_][\p{L}\d_.]*$/u.test(sheet) ? sheet : `'${sheet.replaceAll("'", "''")}'`;
      return `${prefix}!${formatColumnLetters(field)}${line}`;
    }
    case "parts": {
      const { name, lineOffset } = origin.parts.findLast(({ firstLine }) => firstLine <= line) ?? origin.parts[0];
      return `line ${line - lineOffset} of ${name}`;
    }
    case "records":
      return line > 1 ? `${origin.noun} ${line - 1}` : "the column names";
    case "benchmark":
      return `measurement ${line - 1}`;
  }
}

const QUOTED_TEXT_OR_LINES = /"(?:[^"\\]|\\.)*"|\b(on )?([Ll])ine(?:(s) (?=\d)| (\d+)\b)/g;

/** Rewrites each "line 7" of a message about a converted table, except within quoted cells. */
export function translateLocations(text: string, origin: TableOrigin | undefined, field?: number): string {
  if (!origin) return text;
  return text.replace(QUOTED_TEXT_OR_LINES, (match, on?: string, initial?: string, plural?: string, line?: string) => {
    if (!initial || (plural && origin.kind !== "sheet")) return match;
    const location = plural ? "rows " : formatLocation(origin, Number(line), initial === "l" ? field : undefined);
    if (initial === "L") return location[0].toUpperCase() + location.slice(1);
    return on ? `${location.startsWith("line ") ? "on" : "in"} ${location}` : location;
  });
}

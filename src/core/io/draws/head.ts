import { NoDrawsYetError } from "../../errors";
import type { DecimalMark, Separator } from "../../spec/request";
import { requireText } from "../detect-format";
import { getCellClue, type Evidence, inferNotation, createNotationQuestion } from "../csv/cells/notation";
import { readRows, type Row } from "../csv/scanner/row";
import { type ByteSource, getTextStartOffset } from "../source";
import type { Companions, TableSpec } from "./draws-table";

/** The top of a file, from which its format is detected. */
export interface Head extends Companions {
  /** The lines above the first row that start with # or [. */
  comments: string[];
  /** The first line that is neither blank nor such a comment. */
  first?: Row;
}

export function readHead(source: ByteSource): Head {
  if (source.size === 0) return { comments: [] };
  requireText(source);
  return readHeadFrom(source, getTextStartOffset(source), 1);
}

/** Whether the sampler has created the file, but not yet written the whole of its header. */
export function isAwaitingHeader(source: ByteSource, { first }: Head): boolean {
  return !first || first.end > source.size;
}

/** The head that a file has if its first row is only a title. Long rows and rows of numbers are none. */
export function readHeadAfterTitle(source: ByteSource, { first }: Head): Head | undefined {
  if (!first || first.bytes.length > 1000 || /^"?[-\d.]+"?[,;\t]/.test(first.whole())) return undefined;
  return readHeadFrom(source, first.end, first.nextLine);
}

function readHeadFrom(source: ByteSource, from: number, line: number): Head {
  const comments: string[] = [];
  for (const row of readRows(source, "none", { from, to: source.size, line })) {
    // A spreadsheet pads comments with separators, and quotes some of them.
    const text = row
      .whole()
      .replace(/^"|"?(?<![,;\t])[,;\t]*$/g, "")
      .trim();
    if (/^(#|\[ID:)/.test(text)) comments.push(text);
    else if (text !== "" && !/^sep=.?$/.test(text)) return { comments, first: row };
  }
  return { comments };
}

/** One decimal mark serves a whole file of draws. */
export function detectDecimalMark(
  source: ByteSource,
  evidence: Evidence,
  separator: Separator,
  decimal?: DecimalMark,
): Pick<TableSpec, "decimal" | "decimalAssumed"> {
  const { notation, certain } = inferNotation(evidence, { separator, decimal, others: {} });
  if (!certain) throw createNotationQuestion(source.name, undefined, evidence);
  const mark = notation === "comma" ? "comma" : "point";
  return { decimal: mark, decimalAssumed: !decimal && !evidence[mark] };
}

/** The table under a sampler's header, which is the file's first row. */
export function createTableSpec(source: ByteSource, first: Row, decimal?: DecimalMark): Omit<TableSpec, "comments"> {
  const line = first.whole();
  const separator = line.includes("\t") ? "tab" : line.includes(";") ? "semicolon" : "comma";
  const rows = readRows(source, separator, { from: first.start, to: source.size, line: first.line });
  const header = rows.next().value as Row;
  if (header.end > source.size) {
    throw new NoDrawsYetError(
      `${source.name} ends within its header, and has no draws yet. Try again once sampling has begun.`,
    );
  }
  const names = header.texts();
  while (names.at(-1) === "") names.pop();

  const evidence: Evidence = {};
  let sampledRows = 0;
  for (const row of rows) {
    if (row.text(0).startsWith("#") || row.isBlank()) continue;
    for (let field = 0; field < Math.min(row.width, 50); field++) {
      const clue = getCellClue(row.cell(field));
      if (clue) evidence[clue] ??= { line: row.line, text: row.text(field) };
    }
    if (evidence.point || evidence.comma || ++sampledRows === 20) break;
  }
  const mark = detectDecimalMark(source, evidence, separator, decimal);
  return {
    separator,
    ...mark,
    names,
    headerLine: header.line,
    from: header.end,
    line: header.nextLine,
    mayHaveUnits: true,
  };
}

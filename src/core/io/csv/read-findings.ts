import type { Finding } from "../../finding";
import { formatCount, formatInteger, formatList, getBaseName, quoteText } from "../../text/text";
import type { ReadDiagnostics } from "./scan-table";
import type { SummaryRow } from "./structure/summary-rows";
import { translateLocations } from "../formats/origin";

/** What the user should know about the lines and cells of `file` that were not analysed. */
export function collectReadFindings(account: ReadDiagnostics, file: string): (Finding | undefined)[] {
  return [
    describeSkippedCells(account, file),
    describeSummaryRows(account.summaryRows, file),
    describeIgnoredRecords(account, file),
    describeHashRow(account, file),
    describeBenchmarkWarnings(account),
  ];
}

function describeSkippedCells(
  { skipped, textCells, skippedCells, layout }: ReadDiagnostics,
  file: string,
): Finding | undefined {
  if (skipped === 0) return undefined;
  const text = skippedCells.find(({ kind }) => kind === "text");
  const { line, field } = text ?? skippedCells[0];
  const location = translateLocations(
    `${skipped > 1 ? "first on " : ""}line ${line}`,
    layout.hints.origin?.kind === "sheet" ? layout.hints.origin : undefined,
    field,
  );
  const causes = [
    ...(skipped > textCells ? [`${formatInteger(skipped - textCells)} missing`] : []),
    ...(textCells > 0
      ? [`${formatInteger(textCells)} not a number${text ? `, such as ${quoteText(text.text)}` : ""}`]
      : []),
  ];
  return {
    code: "skipped-cells",
    severity: textCells > 0 ? "warning" : "info",
    message: `${formatCount(skipped, "cell")} skipped: ${causes.join(" and ")} (${location}).`,
    file,
    line,
  };
}

const SUMMARY_SENTENCES: Record<SummaryRow["status"], (rows: string) => string> = {
  current: (rows) => `Left out as a summary of other rows: ${rows}.`,
  outdated: (rows) =>
    `Left out as a summary, although the value does not match the other rows: ${rows}. If it is an observation, change its label.`,
  kept: (rows) =>
    `Read as data, since the value does not match the other rows: ${rows}. If it is a summary, delete it.`,
};

function describeSummaryRows(rows: SummaryRow[], file: string): Finding | undefined {
  if (rows.length === 0) return undefined;
  const sentences = Object.entries(SUMMARY_SENTENCES).flatMap(([status, formatSentence]) => {
    const names = rows
      .filter((row) => row.status === status)
      .map(({ label, line }) => `${label ? quoteText(label) : "the unlabelled row"} on line ${line}`);
    return names.length > 0 ? formatSentence(formatList(names)) : [];
  });
  const doubtful = rows.find(({ status, label }) => status !== "current" || label === "");
  const { line } = doubtful ?? rows[0];
  return { code: "totals-row", severity: doubtful ? "warning" : "info", message: sentences.join(" "), file, line };
}

function describeIgnoredRecords({ ignoredRecordCount: count }: ReadDiagnostics, file: string): Finding | undefined {
  if (count === 0) return undefined;
  return {
    code: "rows-below",
    severity: "warning",
    message: `In ${getBaseName(file)}, ${formatCount(count, "line")} with numbers below the table's rows ${count > 1 ? "were" : "was"} taken for notes or another table. Check that no data are among them.`,
  };
}

function describeBenchmarkWarnings({ layout }: ReadDiagnostics): Finding | undefined {
  const { origin } = layout.hints;
  if (origin?.kind !== "benchmark" || origin.warnings.length === 0) return undefined;
  return { code: "benchmark-runs", severity: "warning", message: origin.warnings.join(" ") };
}

function describeHashRow({ hashRowLine: line }: ReadDiagnostics, file: string): Finding | undefined {
  if (line === undefined) return undefined;
  return {
    code: "hash-row",
    severity: "warning",
    message: `Line ${line} starts with #, unlike other rows, and was read as data because it is a full row with a number. If it is commented out, delete it.`,
    file,
    line,
  };
}

/** Rewrites the lines in a text about the analysed values as locations in the user's file. */
export function translateTableLocations(text: string, { layout, columns }: ReadDiagnostics): string {
  return translateLocations(text, layout.hints.origin, columns.length === 1 ? columns[0].field : undefined);
}

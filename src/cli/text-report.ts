import { describeExcludedLines } from "../core/io/csv/line-roles";
import type { Analysis } from "../core/results/analysis";
import { groupByPriority, selectInspectedQuantities } from "../core/results/quantity-order";
import { listReportSentences, type Report } from "../core/results/report";
import {
  buildSummaryTable,
  listMissingValueReasons,
  selectReadableQuantities,
  type TextTable,
} from "../core/results/summary-table";
import { escapeControlCharacters } from "../core/text/control-characters";
import { formatCount, formatInteger, formatList } from "../core/text/text";
import { formatRemedyLines } from "./remedy-options";

const MAX_ROWS = 200;

/** Joins lines, none of which can then control the terminal or start another line. */
export function formatLines(lines: (string | undefined)[]): string {
  return lines.flatMap((line) => (line ? escapeControlCharacters(line) : [])).join("\n");
}

/** Up to here, Latin and Greek letters and the signs that we print each take one column of a terminal. */
const WIDE_OR_COMBINING_PATTERN = /[^ -˿Ͱ-Ͽ–−]/;

export async function formatTextTable({ headings, rows }: TextTable): Promise<string> {
  const lines = [headings, ...rows].map((cells) => cells.map((cell) => escapeControlCharacters(cell)));
  // The library loads Unicode data, which would slow the start of every run.
  const needsMeasuring = lines.some((cells) => WIDE_OR_COMBINING_PATTERN.test(cells.join("")));
  const getWidth = needsMeasuring ? (await import("string-width")).default : (cell: string) => cell.length;
  const widths = headings.map((_, column) =>
    lines.reduce((maxWidth, cells) => Math.max(maxWidth, getWidth(cells[column])), 0),
  );
  const padCell = (cell: string, column: number): string => {
    const padding = " ".repeat(widths[column] - getWidth(cell));
    return column === 0 ? cell + padding : padding + cell;
  };
  return lines.map((cells) => cells.map(padCell).join("  ")).join("\n");
}

/** Why each dash in the table is one. */
function explainDashes(quantities: Report["quantities"]): string[] {
  const namesByReason = new Map<string, string[]>();
  for (const quantity of quantities) {
    const { name } = quantity;
    for (const reason of listMissingValueReasons(quantity)) {
      if (!namesByReason.get(reason)?.push(name)) namesByReason.set(reason, [name]);
    }
  }
  return [...namesByReason].map(([reason, names]) => `${formatList(names, 3)}: ${reason}`);
}

/** The rows of the table, and what it leaves out. */
function selectRows(report: Report, analysis: Analysis): { rows: Report["quantities"]; note?: string } {
  const { quantities } = report;
  if (analysis.model) {
    const omittedCount = quantities.filter(({ name }) => name.startsWith("r[")).length;
    const note = `--json and --save-summary FILE.csv also give the ${formatInteger(omittedCount)} effects of single units, r[...].`;
    return { rows: selectReadableQuantities(report), note: omittedCount > 0 ? note : undefined };
  }
  const count = `${MAX_ROWS} of ${formatInteger(quantities.length)} quantities`;
  const selection =
    groupByPriority(analysis).length > 1
      ? `${count}: parameters before long and pointwise arrays, and the worst first`
      : `the worst ${count}`;
  return {
    rows: selectInspectedQuantities(quantities, analysis, MAX_ROWS),
    note: quantities.length > MAX_ROWS ? `These are ${selection}. --json and --save-summary give all.` : undefined,
  };
}

export async function formatTextReport(report: Report, analysis: Analysis): Promise<string[]> {
  const { description, findings, quantities, level, resultTables = [] } = report;
  const { rows, note } = selectRows(report, analysis);
  const unlistedCount = analysis.judged.filter(({ hidden }) => hidden).length;
  const notes = [
    ...(quantities.some(({ exact }) => exact)
      ? [
          "Rows with a Mode value are computed from the analytic posterior, other rows from the draws. R-hat, ESS and MCSE always use the draws.",
        ]
      : []),
    ...(note ? [note] : []),
    ...(unlistedCount > 0
      ? [
          `The verdict and the findings also cover ${formatCount(unlistedCount, "unlisted quantity", "unlisted quantities")}.`,
        ]
      : []),
    ...explainDashes(rows),
    ...(report.data?.table ? describeExcludedLines(report.data.table) : []),
  ];
  return [
    formatLines([Object.values(description).filter(Boolean).join(" · ")]),
    formatLines(listReportSentences(report)),
    ...(await Promise.all(resultTables.map(formatTextTable))),
    formatLines(
      findings.flatMap((finding) => [
        `${finding.severity} [${finding.code}] ${finding.message}`,
        ...(analysis.model ? formatRemedyLines(finding, analysis.request) : []),
      ]),
    ),
    await formatTextTable(buildSummaryTable(rows, level)),
    formatLines(notes),
  ].filter(Boolean);
}

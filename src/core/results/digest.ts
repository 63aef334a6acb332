import type { Finding } from "../finding";
import { describeExcludedLines } from "../io/csv/line-roles";
import { formatInteger } from "../text/text";
import type { Analysis } from "./analysis";
import type { Verdict } from "./assessment";
import type { ComparisonReport, RunReport } from "./comparison/comparison-report";
import { listComparisonTables } from "./comparison/comparison-tables";
import type { Description } from "./description";
import { selectInspectedQuantities } from "./quantity-order";
import { listReportSentences, type Report } from "./report";
import type { ResultTable } from "./result-tables";
import { buildSummaryTable, selectReadableQuantities, type TextTable } from "./summary-table";

const MAX_ROWS = 20;

/** A report that is short enough for a language model's context. Only its tables are cut. */
export interface Digest {
  description: Description;
  answer: string[];
  verdict: Verdict;
  findings: Finding[];
  tables: ResultTable[];
  notes: string[];
}

function truncateTable(table: ResultTable, rowCount: number = table.rows.length): ResultTable {
  const rows = table.rows.slice(0, MAX_ROWS);
  const suffix = rows.length < rowCount ? ` (${rows.length} of ${formatInteger(rowCount)} rows)` : "";
  return { ...table, title: table.title + suffix, rows };
}

export function createDigest(report: Report, analysis: Analysis): Digest {
  const { description, verdict, findings, quantities, level, resultTables = [], data } = report;
  const rows = analysis.model
    ? selectReadableQuantities(report).slice(0, MAX_ROWS)
    : selectInspectedQuantities(quantities, analysis, MAX_ROWS);
  return {
    description,
    answer: listReportSentences(report).filter((sentence) => sentence !== verdict.text),
    verdict,
    findings,
    tables: [
      ...resultTables.map((table) => truncateTable(table)),
      truncateTable({ title: "Quantities", ...buildSummaryTable(rows, level) }, quantities.length),
    ],
    notes: data?.table ? describeExcludedLines(data.table) : [],
  };
}

export interface ComparisonDigest extends Pick<ComparisonReport, "answer" | "notes"> {
  runs: Pick<RunReport, "name" | "description" | "verdict" | "findings">[];
  tables: TextTable[];
}

export function createComparisonDigest(report: ComparisonReport): ComparisonDigest {
  const { answer, notes, runs, shared } = report;
  const truncation = `The table has the ${MAX_ROWS} of ${formatInteger(shared.length)} shared quantities that moved most.`;
  return {
    answer,
    runs: runs.map(({ name, description, verdict, findings }) => ({ name, description, verdict, findings })),
    tables: listComparisonTables(report, MAX_ROWS),
    notes: shared.length > MAX_ROWS ? [...notes, truncation] : notes,
  };
}

import type { Decision } from "../results/decision";
import { listReportSentences, type Report } from "../results/report";
import type { QuantityReport } from "../results/quantity-report";
import { buildSummaryTable, selectReadableQuantities, type TextTable } from "../results/summary-table";
import { escapeCsv, escapeMarkdown } from "./escape";
import { formatLatexTable, formatMarkdownTable } from "./tables";

type CsvColumn = [heading: string, getValue: (quantity: QuantityReport) => number | undefined];

const DECISION_COLUMNS = {
  threshold: "threshold",
  p_above: "pAbove",
  p_lower: "pLower",
  p_similar: "pSimilar",
  p_higher: "pHigher",
  guaranteed: "guaranteed",
} as const;

/** The columns after the estimates. The Bayes factor stands in the row of the mean or difference that it is about. */
function listInferenceColumns({ quantities, bayesFactor }: Report): CsvColumn[] {
  const decided = quantities.filter(({ decision }) => decision);
  const tested = decided.find(({ name }) => name.startsWith("diff[")) ?? decided[0];
  const factorValues = bayesFactor
    ? { bf10: bayesFactor.bf10, log_bf10: bayesFactor.logBf10, p_effect: bayesFactor.pEffect }
    : {};
  return [
    ...Object.entries(decided.length > 0 ? DECISION_COLUMNS : {}).map(([heading, field]): CsvColumn => [
      heading,
      ({ decision }) => decision?.[field as keyof Decision],
    ]),
    ...Object.entries(factorValues).map(([heading, value]): CsvColumn => [
      heading,
      (quantity) => (quantity === tested ? value : undefined),
    ]),
  ];
}

/** Unrounded, with the exact figures and those of the draws side by side. */
export function formatSummaryCsv(report: Report): string {
  const { quantities, level } = report;
  const inferenceColumns = listInferenceColumns(report);
  const estimate = ["mean", "sd", "median", "eti_low", "eti_high", "hdi_low", "hdi_high"];
  const hasExact = quantities.some(({ exact }) => exact);
  const exactHeadings = hasExact ? [...estimate, "mode"].map((name) => `exact_${name}`) : [];
  const headings = [
    "quantity",
    "level",
    ...exactHeadings,
    ...estimate,
    "rhat",
    "ess_bulk",
    "ess_tail",
    "mcse_mean",
    ...inferenceColumns.map(([heading]) => heading),
  ];
  const rows = quantities.map((quantity) => {
    const { name, exact, draws } = quantity;
    const [exactValues, drawValues] = [exact, draws].map((summary) =>
      summary ? [summary.mean, summary.sd, summary.median, ...summary.eti, ...summary.hdi] : estimate.map(() => NaN),
    );
    const numbers = [
      level,
      ...(hasExact ? [...exactValues, exact?.mode ?? NaN] : []),
      ...drawValues,
      draws.rhat,
      draws.essBulk,
      draws.essTail,
      draws.mcseMean,
      ...inferenceColumns.map(([, getValue]) => getValue(quantity)),
    ];
    return [escapeCsv(name), ...numbers.map((value) => (Number.isFinite(value) ? value : "NA"))];
  });
  return [headings, ...rows].map((row) => `${row.join(",")}\n`).join("");
}

function listTables(report: Report): TextTable[] {
  return [...(report.resultTables ?? []), buildSummaryTable(selectReadableQuantities(report), report.level)];
}

export function formatSummaryMarkdown(report: Report): string {
  const blocks = [
    `## ${escapeMarkdown(report.title)}`,
    ...listReportSentences(report).map(escapeMarkdown),
    report.findings.map(({ severity, message }) => `- **${severity}**: ${escapeMarkdown(message)}`).join("\n"),
    ...listTables(report).map(formatMarkdownTable),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

/** The sentences stand under the first table. */
export function formatSummaryLatex(report: Report): string {
  const tables = listTables(report).map((table, index) =>
    formatLatexTable(table, index === 0 ? listReportSentences(report) : []),
  );
  return `${tables.join("\n\n\\medskip\n")}\n`;
}

import type { Finding } from "../finding";
import type { Analysis } from "../results/analysis";
import type { ComparisonReport } from "../results/comparison/comparison-report";
import { listComparisonTables, listSharedReports } from "../results/comparison/comparison-tables";
import type { ComparisonView } from "../results/comparison/comparison-view";
import { escapeCsv, escapeMarkdown } from "./escape";
import { EXPORTS } from "./formats";
import { redactFinding, redactTable, removeDirectory } from "./redact";
import { formatLatexTable, formatMarkdownTable } from "./tables";

/** The formats in which a comparison is exported. A signature matches an earlier export of a comparison. */
export const COMPARISON_EXPORTS = {
  csv: { ...EXPORTS.csv, signature: /^run,quantity,shift,level,.*,se_diff\n/ },
  markdown: { ...EXPORTS.markdown, signature: /^## (?![^]*\n#)[^]*\n\| Run \| Chains \|.*\n((\|.*)?\n)+$/ },
  latex: {
    ...EXPORTS.latex,
    signature: new RegExp(EXPORTS.latex.signature.source.replace("Quantity & Mean", "Run & Chains")),
  },
  json: { ...EXPORTS.json, signature: /^\{\n {2}"version": ".*",\n {2}"title": [^]*\n {2}"shared": / },
  html: EXPORTS.html,
  analysis: { ...EXPORTS.analysis, label: "Saved comparison" },
};

export type ComparisonFormat = keyof typeof COMPARISON_EXPORTS;

/** Unrounded, with a row for each run of each shared quantity. A run that shares none has one row, without a quantity. */
export function formatComparisonCsv(report: ComparisonReport): string {
  const headings = "run,quantity,shift,level,mean,sd,median,eti_low,eti_high,rhat,ess_bulk,ess_tail";
  const formatRow = (run: number, quantityName: string, numbers: number[]): string => {
    const { name, loo, elpdDiff, seDiff } = report.runs[run];
    const cells = [...numbers, loo?.elpd, loo?.se, loo?.pLoo, loo?.maxParetoK, elpdDiff, seDiff];
    return `${[escapeCsv(name), escapeCsv(quantityName), ...cells.map((cell) => (Number.isFinite(cell) ? cell : "NA"))].join(",")}\n`;
  };
  const shared = listSharedReports(report);
  const quantityRows = shared.flatMap(({ name, shift, reports }) =>
    reports.flatMap((member, run) => {
      if (!member) return [];
      const { mean, sd, median, eti } = member.exact ?? member.draws;
      const { rhat, essBulk, essTail } = member.draws;
      return formatRow(run, name, [shift, report.level, mean, sd, median, ...eti, rhat, essBulk, essTail]);
    }),
  );
  const missingValues = headings.split(",").slice(2).map(Number);
  const runRows = report.runs.flatMap((_, run) =>
    shared.some(({ reports }) => reports[run]) ? [] : formatRow(run, "", missingValues),
  );
  return [`${headings},elpd,se,p_loo,max_pareto_k,elpd_diff,se_diff\n`, ...quantityRows, ...runRows].join("");
}

export function formatComparisonMarkdown(report: ComparisonReport): string {
  const findingLines = report.runs.flatMap(({ name, findings }) =>
    findings.map(({ severity, message }) => `- **${severity}**, ${escapeMarkdown(`${name}: ${message}`)}`),
  );
  const blocks = [
    `## ${escapeMarkdown(report.title)}`,
    ...[...report.answer, ...report.notes].map(escapeMarkdown),
    findingLines.join("\n"),
    ...listComparisonTables(report).map(formatMarkdownTable),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

export function formatComparisonLatex(report: ComparisonReport): string {
  const tables = listComparisonTables(report).map((table, index) =>
    formatLatexTable(table, index === 0 ? [...report.answer, ...report.notes] : []),
  );
  return `${tables.join("\n\n\\medskip\n")}\n`;
}

/** The view without directory names, and without cells of columns that were not analysed. */
export function createShareableView(view: ComparisonView, analyses: Analysis[]): ComparisonView {
  const runs = view.runs.map((run, index) => {
    const table = analyses[index].model?.observations?.table;
    const redactedTable = table && redactTable(table);
    const redact = (finding: Finding): Finding =>
      redactedTable ? redactFinding(finding, redactedTable) : removeDirectory(finding);
    return { ...run, findings: run.findings.map((finding) => redact({ ...finding, remedy: undefined })) };
  });
  return { ...view, runs };
}

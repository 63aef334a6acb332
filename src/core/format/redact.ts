// An exported page is passed on, so it holds no directory name and no cell of a column that was not analysed.
import type { Finding } from "../finding";
import type { ReadDiagnostics } from "../io/csv/scan-table";
import type { DesignCheck } from "../results/design-check";
import type { Run } from "../results/run";
import type { AnalysisRequest } from "../spec/request";
import { getBaseName, quoteText } from "../text/text";

const REDACTED = "…";

/** A result of `quoteText`, which may itself hold quotation marks. Adjacent quotations match as one. */
const QUOTATION_PATTERN = /"(?:[^"]{0,60}")+/g;

/** The fields of `ReadDiagnostics` whose strings are keywords or names of analysed columns. All others are redacted. */
const ALLOWED_STRING_FIELDS = new Set(["title", "by", "minus", "notation", "separator", "kind", "role", "status"]);

function redactStrings(value: unknown, field: string): unknown {
  if (typeof value === "string") return ALLOWED_STRING_FIELDS.has(field) || value === "" ? value : REDACTED;
  if (Array.isArray(value)) return value.map((item) => redactStrings(item, field));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, redactStrings(item, key)]));
}

/** Keeps counts, line numbers, keywords, and the skipped cells of the analysed columns. */
export function redactTable(table: ReadDiagnostics): ReadDiagnostics {
  const { separator, headerLine } = table.layout;
  const redacted = redactStrings(
    { ...table, layout: { separator, headerLine, columns: [], hints: { asked: [] } } },
    "",
  ) as ReadDiagnostics;
  const analysedFields = new Set(table.columns.map(({ field }) => field));
  const skippedCells = table.skippedCells.map((cell, index) =>
    analysedFields.has(cell.field) ? cell : redacted.skippedCells[index],
  );
  // The page words its answer and its locations by the origin. The names of other sheets are not part of the analysis.
  const { origin } = table.layout.hints;
  redacted.layout.hints.origin = origin?.kind === "sheet" ? { ...origin, sheets: [origin.sheet] } : origin;
  return { ...redacted, skippedCells };
}

export function removeDirectory<T extends { file?: string }>(item: T): T {
  return { ...item, file: item.file && getBaseName(item.file) };
}

/** A finding about a table's file may quote any of its cells. It keeps only quotations of what `redactedTable` holds. */
export function redactFinding(finding: Finding, redactedTable?: ReadDiagnostics): Finding {
  if (finding.file === undefined) return finding;
  const { skippedCells = [], columns = [], by = [] } = redactedTable ?? {};
  const allowedTexts = [...skippedCells.map(({ text }) => text), ...columns.map(({ title }) => title), ...by];
  const allowedQuotations = new Set(allowedTexts.map((text) => quoteText(text)));
  const message = finding.message.replace(QUOTATION_PATTERN, (quotation) =>
    allowedQuotations.has(quotation) ? quotation : quoteText(REDACTED),
  );
  const { code, severity, file, line } = finding;
  return removeDirectory({ code, severity, message, file, line });
}

/** The design check quotes labels of other columns, and its remedies hold them. */
export function redactDesignCheck({ findings, answers }: DesignCheck): DesignCheck {
  const redactText = (text: string): string => text.replace(QUOTATION_PATTERN, quoteText(REDACTED));
  return {
    findings: findings.map(({ code, severity, message }) => ({ code, severity, message: redactText(message) })),
    answers: answers.map(redactText),
  };
}

/**
 * Removes the quantities that `columns` leaves out and no derived quantity names. The page cannot then diagnose them,
 * so it takes over those of `assessedFindings` that name them.
 */
export function removeUnlistedQuantities(
  { draws, findings }: Run,
  { columns, derive = [] }: AnalysisRequest,
  assessedFindings: Finding[],
): Pick<Run, "draws" | "findings"> {
  if (!columns?.length) return { draws, findings };
  const unlisted = draws.quantities.filter(
    ({ name, hidden, role, variable = name }) =>
      hidden && role !== "sampler" && !derive.some(({ expression }) => expression.includes(variable)),
  );
  const unlistedNames = new Set(unlisted.map(({ name }) => name));
  const quantities = draws.quantities.filter(({ name }) => !unlistedNames.has(name));
  const variableNames = new Set(quantities.map(({ name, variable = name }) => variable));
  const unlistedFindings = assessedFindings.filter(
    (finding) => !findings.includes(finding) && finding.quantities?.some((name) => unlistedNames.has(name)),
  );
  return {
    draws: { ...draws, quantities, variables: draws.variables?.filter(({ name }) => variableNames.has(name)) },
    findings: [...findings, ...unlistedFindings],
  };
}

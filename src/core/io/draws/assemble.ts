import { type Draws, getVariableName } from "../../draws/draws";
import { isStanSamplerName } from "../../draws/sampler-columns";
import { buildVariables, type QuantityDraft } from "../../draws/variables";
import { InputError } from "../../errors";
import type { Finding } from "../../finding";
import { range } from "../../math/arrays";
import { formatList, normalizeName, quoteText } from "../../text/text";
import { LineError } from "../source";
import type { DrawsTable } from "./draws-table";

// Steps that several formats share.

export function requireSameColumns([first, ...others]: { fileName: string; names: string[] }[]): void {
  for (const other of others) {
    const width = Math.max(first.names.length, other.names.length);
    const index = range(width).find((column) => first.names[column] !== other.names[column]);
    if (index === undefined) continue;
    const [left, right] = [first, other].map(({ names }) =>
      index < names.length ? quoteText(names[index]) : "absent",
    );
    throw new InputError(
      `The columns of ${first.fileName} and ${other.fileName} disagree: column ${index + 1} is ${left} in one and ${right} in the other. ` +
        "They are not chains of one run, so inspect them apart.",
    );
  }
}

export function createTextCellError({ fileName, names, textCells }: DrawsTable, column: number): InputError {
  const { line, text } = textCells.get(column) as { line: number; text: string };
  const problem = `${quoteText(text)} in column ${quoteText(names[column])} is not a number. The file is damaged here: repair or remove the line.`;
  return new LineError(fileName, line, problem);
}

/** Whether the request lists this column. Text in any other column does not stop the reading. */
function isRequested({ requestedColumns, names, firstField = 0 }: DrawsTable, draft: QuantityDraft): boolean {
  const { name, column } = draft;
  const references = [names[column], name, getVariableName(draft) ?? "", String(column + 1 - firstField)].map(
    normalizeName,
  );
  return !requestedColumns?.length || requestedColumns.some((request) => references.includes(normalizeName(request)));
}

/** Leaves out columns of text, such as BEAST's sets. Text among the numbers of a requested column is refused. */
export function selectNumericQuantities(
  tables: DrawsTable[],
  candidates: QuantityDraft[],
): Required<Pick<Draws, "quantities" | "variables">> & { findings: Finding[] } {
  const [textual, unusable] = [new Set<QuantityDraft>(), new Set<QuantityDraft>()];
  for (const table of tables.filter(({ textCells }) => textCells.size > 0)) {
    for (const candidate of candidates) {
      const count = table.textCells.get(candidate.column)?.count;
      if (count === undefined) continue;
      const isText = count > table.rows / 2;
      if (!isText && isRequested(table, candidate)) throw createTextCellError(table, candidate.column);
      (isText && candidate.role !== "sampler" && !isStanSamplerName(candidate.name) ? textual : unusable).add(
        candidate,
      );
    }
  }
  const numeric = candidates.filter((candidate) => !textual.has(candidate) && !unusable.has(candidate));
  if (numeric.every(({ role }) => role === "sampler")) {
    throw new InputError(`${tables[0].fileName} has no column of numbers to inspect.`);
  }
  const listNames = (drafts: Set<QuantityDraft>): string => formatList([...drafts].map(({ name }) => name));
  const findings: Finding[] = [];
  if (textual.size > 0) {
    const message = `Left out, as they hold text and not numbers: ${listNames(textual)}.`;
    findings.push({ code: "text-columns", severity: "info", message });
  }
  if (unusable.size > 0) {
    const message = `The verdict does not cover ${listNames(unusable)}, where some cells are not numbers.`;
    findings.push({ code: "unchecked", severity: "warning", message, file: tables[0].file });
  }
  return { ...buildVariables(numeric), findings };
}

export function createUnfinishedFinding(
  table: DrawsTable | undefined,
  detail: string = "ends in a half-written line, which is left out",
): Finding | undefined {
  if (!table) return undefined;
  const message = `The run has not ended, or was stopped: ${table.fileName} ${detail}. What you see may still change.`;
  return { code: "unfinished", severity: "warning", message, file: table.file, line: table.line };
}

/** Orders "run2" before "run10". */
export function compareFileNames(a: string, b: string): number {
  const [left, right] = [a, b].map((name) => name.replace(/\d+/g, (digits) => digits.padStart(20, "0")));
  return left < right ? -1 : left > right ? 1 : 0;
}

import { InputError } from "../core/errors";
import type { AnalysisRequest } from "../core/spec/request";
import { formatList } from "../core/text/text";
import type { ColumnChoice } from "./locate";

const MAX_COLUMN_CHOICES = 6;
const COLUMN_FIELDS = ["columns", "by", "minus", "trials", "exposure", "weights", "sigmaBy"] as const;
const EXPRESSION_FIELDS = ["where", "formula", "leftCensored", "rightCensored", "logDensity"] as const;
/** How an expression names a column that has no name. */
const UNNAMED_COLUMN_PATTERN = /(?<=`)column \d+(?=`)/gi;

/** A table's columns before and after an edit. `oldColumns` is empty if the earlier version is unknown. */
export interface ColumnEdit {
  fileName: string;
  oldColumns: ColumnChoice[];
  newColumns: ColumnChoice[];
}

/** Whether `reference` can be a position: "2" or "column 2". */
function isPositional(reference: string): boolean {
  return /^(column )?\d+$/i.test(reference);
}

export function hasPositionalColumn(request: AnalysisRequest): boolean {
  return (
    COLUMN_FIELDS.flatMap((field) => request[field] ?? []).some(isPositional) ||
    EXPRESSION_FIELDS.some((field) => request[field]?.match(UNNAMED_COLUMN_PATTERN))
  );
}

/** Returns the column of `newColumns` that is `column` of `oldColumns`, or undefined if that is uncertain. */
function findMovedColumn(
  column: ColumnChoice,
  oldColumns: ColumnChoice[],
  newColumns: ColumnChoice[],
): ColumnChoice | undefined {
  const findMatches = ({ name, preview }: ColumnChoice): ColumnChoice[] =>
    newColumns.filter((other) => other.name === name && other.preview.join("\n") === preview.join("\n"));
  const matches = findMatches(column);
  if (matches.length === 1) return matches[0];
  // An edit of the first rows changes the previews, but neither the width nor the order of the columns.
  const isOrderUnchanged =
    oldColumns.length === newColumns.length &&
    oldColumns.every((old, index) => {
      const fields = findMatches(old).map(({ field }) => field);
      return old.numeric === newColumns[index].numeric && (fields.length === 0 || fields.includes(old.field));
    });
  return isOrderUnchanged ? newColumns[oldColumns.indexOf(column)] : undefined;
}

/** Returns the current reference of the column that `reference` meant, or undefined if that is uncertain. */
function mapReference(reference: string, { oldColumns, newColumns }: ColumnEdit): string | undefined {
  if (!isPositional(reference) || newColumns.some(({ name }) => name === reference)) return reference;
  const index = Number(reference.replace(/\D/g, "")) - 1;
  if (index === 0 && newColumns.length === 1 && oldColumns.length <= 1) return reference;
  return oldColumns[index] && findMovedColumn(oldColumns[index], oldColumns, newColumns)?.reference;
}

function describeUncertainty(reference: string, { fileName }: ColumnEdit): string {
  return `${fileName} has been edited, and column ${reference.replace(/\D/g, "")} may no longer be the column that was analyzed.`;
}

function mapColumnField(field: string, value: string | string[], edit: ColumnEdit): string | string[] {
  const references = [value].flat();
  const mapped = references.map((reference) => mapReference(reference, edit));
  const toFieldValue = (list: string[]): string | string[] => (Array.isArray(value) ? list : list[0]);
  const index = mapped.indexOf(undefined);
  if (index < 0) return toFieldValue(mapped as string[]);
  const acceptsLabels = field === "by" || field === "sigmaBy";
  const choices = edit.newColumns
    .filter(({ numeric, reference }) => (numeric || acceptsLabels) && !mapped.includes(reference))
    .filter(({ reference }, rank) => rank < MAX_COLUMN_CHOICES || reference === references[index])
    .map(({ reference, title, preview }) => {
      const list = references.map((old, other) => (other === index ? reference : (mapped[other] ?? old)));
      const others = list.length > 1 ? `, as one of ${formatList(list)}` : "";
      return { label: `Use ${title} (${preview[0]}, …)${others}`, change: { [field]: toFieldValue(list) } };
    });
  throw new InputError(`${describeUncertainty(references[index], edit)} Choose the column.`, choices);
}

function mapExpression(field: string, expression: string, edit: ColumnEdit): string {
  return expression.replace(UNNAMED_COLUMN_PATTERN, (reference) => {
    const mapped = mapReference(reference, edit);
    if (mapped !== undefined) return /^\d+$/.test(mapped) ? `column ${mapped}` : mapped;
    throw new InputError(`${describeUncertainty(reference, edit)} Correct ${expression}, or keep it.`, [
      { label: "Keep it", change: { [field]: expression } },
    ]);
  });
}

/** Returns the fields of `request` that name columns, updated for `edit`. Throws with choices if one is uncertain. */
export function mapColumnFields(request: Partial<AnalysisRequest>, edit: ColumnEdit): Partial<AnalysisRequest> {
  const mapped: Record<string, string | string[]> = {};
  for (const field of COLUMN_FIELDS) if (request[field]) mapped[field] = mapColumnField(field, request[field], edit);
  for (const field of EXPRESSION_FIELDS) if (request[field]) mapped[field] = mapExpression(field, request[field], edit);
  return mapped;
}

import { allocateColumns, getColumn } from "../../../draws/draws";
import { classifySamplerColumns } from "../../../draws/sampler-columns";
import { InputError } from "../../../errors";
import { LIMITS } from "../../../limits";
import { range } from "../../../math/arrays";
import { quoteText } from "../../../text/text";
import { isCounter } from "../counters";
import type { DrawsTable } from "../draws-table";

/** How R names the columns when it writes chains side by side. `isExplicit` patterns can mean nothing else. */
const HEADER_PATTERNS = [
  // NIMBLE's chain1.mu and samples.chain1.mu; RStan's chain:1.mu and chain.1.mu.
  { pattern: /^(?:samples\.)?chain[.:_ ]?(?<chain>\d+)[._](?<name>.+)$/i, isExplicit: true },
  { pattern: /^(?<name>.+)[._]chain[.:_ ]?(?<chain>\d+)$/i, isExplicit: true },
  // posterior's draws_array: X1.mu, or 1.mu without check.names.
  { pattern: /^X?(?<chain>\d+)\.(?<name>\D.*)$/, isExplicit: false },
];

export interface SideBySideLayout {
  /** The names in each chain's table: the shared columns, and then its quantities. */
  names: string[];
  /** For each chain, the file's field for each of `names`. */
  fieldsByChain: number[][];
}

/** Undoes R's `make.names`, which turns theta[1,2] into "theta.1.2.". */
function restoreBrackets(name: string): string {
  return name.replace(/\.(\d+(?:\.\.?\d+)*)\.$/, (_, indices: string) => `[${indices.replace(/\.+/g, ",")}]`);
}

/** The layout of a table in which each chain has its own columns, or undefined for any other table. */
export function detectSideBySideLayout(table: DrawsTable): SideBySideLayout | undefined {
  for (const { pattern, isExplicit } of HEADER_PATTERNS) {
    const fieldsById = new Map<number, Map<string, number>>();
    const sharedFields: number[] = [];
    table.names.forEach((header, field) => {
      const groups = pattern.exec(header)?.groups;
      if (!groups) return void sharedFields.push(field);
      const id = Number(groups.chain);
      fieldsById.set(id, (fieldsById.get(id) ?? new Map<string, number>()).set(groups.name, field));
    });
    if (fieldsById.size < 2) continue;
    const chains = [...fieldsById].sort(([a], [b]) => a - b).map(([, fields]) => fields);
    const names = [...chains[0].keys()];
    const roles = classifySamplerColumns(sharedFields.map((field) => table.names[field]));
    const strayField = sharedFields.find((field, index) => {
      const values = getColumn(table, field);
      const isIndex = ["iteration", "counter"].includes(roles.get(index) ?? "") || isCounter(values) !== false;
      return !isIndex && !values.every(Number.isNaN);
    });
    const isRegular =
      sharedFields.length + names.length * chains.length === table.names.length &&
      chains.every((fields) => names.every((name) => fields.has(name)));
    if (isRegular && strayField === undefined) {
      if (chains.length > LIMITS.chains) {
        throw new InputError(`${table.fileName} has over ${LIMITS.chains} chains, which is the limit. Keep fewer.`);
      }
      return {
        names: [...sharedFields.map((field) => table.names[field]), ...names.map(restoreBrackets)],
        fieldsByChain: chains.map((fields) => [...sharedFields, ...names.map((name) => fields.get(name) as number)]),
      };
    }
    if (!isExplicit && !(isRegular && names.length > 1)) continue;
    const problem =
      strayField === undefined
        ? "they do not have the same quantities"
        : `column ${quoteText(table.names[strayField])} belongs to none of them`;
    throw new InputError(
      `${table.fileName} has chains side by side, but ${problem}. Give each chain the same columns.`,
    );
  }
  return undefined;
}

/** One table for each chain. A shorter chain loses the empty rows that pad it. */
export function splitSideBySide(table: DrawsTable, { names, fieldsByChain }: SideBySideLayout): DrawsTable[] {
  return fieldsByChain.map((fields) => {
    const chainFields = fields.filter((field, index) => fieldsByChain.some((other) => other[index] !== field));
    let rows = table.rows;
    const isPadding = (field: number): boolean => Number.isNaN(getColumn(table, field)[rows - 1]);
    while (rows > 0 && chainFields.every(isPadding)) rows--;
    const result = { ...table, ...allocateColumns(names.length + 1, rows), rows, names, textCells: new Map() };
    [...fields, table.names.length].forEach((field, column) => {
      getColumn(result, column).set(getColumn(table, field).subarray(0, rows));
      if (table.textCells.has(field)) result.textCells.set(column, table.textCells.get(field));
    });
    return result;
  });
}

/** For each field of the file, the column that holds it after the split. */
export function mapFieldsToColumns({ names, fieldsByChain }: SideBySideLayout): number[] {
  const columns: number[] = [];
  for (const fields of fieldsByChain) for (const column of range(names.length)) columns[fields[column]] = column;
  return columns;
}

import { allocateColumns, type Chain, checkDrawLimits, getColumn } from "../../draws/draws";
import { InputError } from "../../errors";
import { LIMITS } from "../../limits";
import { sum } from "../../math/arrays";
import { LineError } from "../source";
import type { DrawsTable } from "./draws-table";

/** For each row of a table, what assigns it to a chain and orders it there. */
export interface RowKeys {
  chainIds?: Float64Array;
  iterations?: Float64Array;
  /** 1 for a warm-up row, and otherwise 0. */
  warmupFlags?: Float64Array;
}

/** Subtracted from the iteration of a warm-up row, since warm-up and sampling may both count from 0. */
const WARMUP_OFFSET = 2 ** 45;

export function convertTableToChain({ values, stride, rows, file }: DrawsTable): Chain {
  return { values, stride, rows, file, burnIn: 0 };
}

/** Copies the rows with these indices, of the first `width` columns. */
export function pickRows(chain: Chain, width: number, rows: ArrayLike<number>): Chain {
  const result = { ...chain, ...allocateColumns(width, rows.length), rows: rows.length };
  for (let column = 0; column < width; column++) {
    const [source, target] = [getColumn(chain, column), getColumn(result, column)];
    for (let row = 0; row < rows.length; row++) target[row] = source[rows[row]];
  }
  return result;
}

function groupRowsByChain(table: DrawsTable, { chainIds, iterations }: RowKeys): number[][] {
  const rowsById = new Map<number, number[]>();
  for (let row = 0; row < table.rows; row++) {
    const id = chainIds?.[row] ?? 0;
    if (Number.isNaN(id + (iterations?.[row] ?? 0))) {
      const problem = "the chain or iteration number is missing, or is no number. Repair or remove the line.";
      throw new LineError(table.fileName, getColumn(table, table.names.length)[row], problem);
    }
    const rows = rowsById.get(id) ?? [];
    if (rows.push(row) === 1 && rowsById.set(id, rows).size > LIMITS.chains) {
      throw new InputError(`${table.fileName} has over ${LIMITS.chains} chains, which is the limit. Keep fewer.`);
    }
  }
  return [...rowsById].sort(([a], [b]) => a - b).map(([, rows]) => rows);
}

/** One chain for each chain id, in order of iteration, with its warm-up as burn-in. A repeated iteration is refused. */
export function splitChains(table: DrawsTable, keys: RowKeys): Chain[] {
  const { chainIds, iterations, warmupFlags } = keys;
  const wholeTable = convertTableToChain(table);
  if (table.rows === 0 || !(chainIds ?? iterations ?? warmupFlags)) return [wholeTable];
  const getSortKey = (row: number): number => (iterations?.[row] ?? row) - WARMUP_OFFSET * (warmupFlags?.[row] ?? 0);
  return groupRowsByChain(table, keys).map((rows) => {
    const isSorted = rows.every((row, index) => index === 0 || getSortKey(row) > getSortKey(rows[index - 1]));
    if (!isSorted) {
      rows.sort((a, b) => getSortKey(a) - getSortKey(b));
      const duplicate = rows.find((row, index) => index > 0 && getSortKey(row) === getSortKey(rows[index - 1]));
      if (duplicate !== undefined) {
        const problem = `iteration ${iterations?.[duplicate]} occurs twice in one chain. Give each draw one row, and each chain its own file or number.`;
        throw new LineError(table.fileName, getColumn(table, table.names.length)[duplicate], problem);
      }
    }
    const burnIn = warmupFlags ? sum(rows.map((row) => warmupFlags[row])) : 0;
    const isContiguous = isSorted && rows[rows.length - 1] - rows[0] === rows.length - 1;
    return isContiguous
      ? { ...wholeTable, values: table.values.subarray(rows[0]), rows: rows.length, burnIn }
      : { ...pickRows(wholeTable, table.names.length + 1, rows), burnIn };
  });
}

/** Repeats each row as often as its integer weight says. Importance weights are refused. */
export function repeatWeightedRows(chains: Chain[], tables: DrawsTable[], weightColumn: number): Chain[] {
  const lineColumn = tables[0].names.length;
  for (const table of tables) {
    const weights = getColumn(table, weightColumn);
    const row = weights.findIndex((weight) => !Number.isInteger(weight) || weight < 0);
    if (row < 0) continue;
    const problem =
      `the weight ${weights[row]} is not a count of repeats. Importance weights, as from nested sampling or reweighting, ` +
      "do not form a Markov chain, so R-hat and ESS do not apply. Inspect the original chains, or resample to equal weights.";
    throw new LineError(table.fileName, getColumn(table, lineColumn)[row], problem);
  }
  const rowCounts = chains.map((chain) => sum(getColumn(chain, weightColumn)));
  checkDrawLimits(sum(rowCounts), lineColumn + 1, "Each row counts as often as its weight. Thin the chains.");
  return chains.map((chain, index) => {
    const weights = getColumn(chain, weightColumn);
    const rows = new Int32Array(rowCounts[index]);
    for (let row = 0, start = 0; row < chain.rows; start += weights[row++]) rows.fill(row, start, start + weights[row]);
    return { ...pickRows(chain, lineColumn + 1, rows), burnIn: sum(weights.subarray(0, chain.burnIn)) };
  });
}

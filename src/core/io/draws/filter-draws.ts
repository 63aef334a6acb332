import { type Draws, getColumn, type Quantity } from "../../draws/draws";
import { findQuantities, nameElementsByPosition } from "../../draws/variables";
import { InputError } from "../../errors";
import { range } from "../../math/arrays";
import { formatList, quoteText } from "../../text/text";
import { pickRows } from "./chains";

interface DrawsFilter {
  columns?: string[];
  /** Inclusive ranges of line numbers. */
  rows?: [number, number][];
  indexBy?: "label" | "position";
}

function resolveColumn(draws: Draws, reference: string): Quantity[] {
  const matches = findQuantities(draws, reference.trim().normalize());
  if (matches.length > 0) return matches;
  const field = Number(reference) - 1 + (draws.firstColumn ?? 0);
  const column = draws.columnByField ? draws.columnByField[field] : field;
  const match = draws.quantities.find((quantity) => quantity.column === column);
  if (match) return [match];
  const names = draws.quantities.map(({ name }) => name);
  throw new InputError(`There is no quantity ${quoteText(reference)}. There are ${formatList(names, 20)}.`);
}

/** Lists the quantities that `columns` name, in that order. The others stay, hidden, so that they are diagnosed. */
function selectColumns(draws: Draws, columns: string[]): Draws {
  const listed = new Set(columns.flatMap((reference) => resolveColumn(draws, reference)));
  const quantities = [...listed, ...draws.quantities.filter((quantity) => !listed.has(quantity))];
  return { ...draws, quantities: quantities.map((quantity) => ({ ...quantity, hidden: !listed.has(quantity) })) };
}

function selectLines(draws: Draws, ranges: [number, number][], lineColumn: number): Draws {
  const chains = draws.chains.map((chain) => {
    const lines = getColumn(chain, lineColumn);
    const rows = range(chain.rows).filter((row) => ranges.some(([from, to]) => lines[row] >= from && lines[row] <= to));
    return { ...pickRows(chain, lineColumn + 1, rows), burnIn: 0 };
  });
  const nonEmpty = chains.filter(({ rows }) => rows > 0);
  return { ...draws, chains: nonEmpty.length > 0 ? nonEmpty : chains.slice(0, 1) };
}

/** Applies a request's naming of elements, and its choice of quantities and lines. */
export function filterDraws(allDraws: Draws, { columns, rows, indexBy }: DrawsFilter): Draws {
  let draws = indexBy === "position" ? nameElementsByPosition(allDraws) : allDraws;
  if (columns?.length) draws = selectColumns(draws, columns);
  return rows && draws.lineColumn !== undefined ? selectLines(draws, rows, draws.lineColumn) : draws;
}

import { NoDrawsYetError } from "../../../errors";
import { LineError } from "../../source";
import { formatInteger, quoteText } from "../../../text/text";
import { compareFileNames, createTextCellError, requireSameColumns } from "../assemble";
import { type Chain, getColumn, allocateColumns, type Quantity, checkDrawLimits } from "../../../draws/draws";
import { buildVariables } from "../../../draws/variables";
import type { DrawsTable } from "../draws-table";
import type { DrawsFormat } from "../format";
import type { Head } from "../head";

interface Monitor {
  name: string;
  /** Its rows in a chain file, from 0, the end excluded. */
  from: number;
  to: number;
}

const INDEX_LINE = /^\s*"?([^\s\d"-]\S*?)"?\s+(\d+)\s+(\d+)\s*$/;

export function isCodaIndex({ first, comments }: Head): boolean {
  return comments.length === 0 && INDEX_LINE.exec(first?.whole() ?? "")?.[2] === "1";
}

/** The names that a chain file's index may have, by the conventions of JAGS and BUGS, in order of precedence. */
export function listCodaIndexNames(chainName: string): string[] {
  const name = chainName
    .replace(/chain0(\.\w+)$/, "index0$1")
    .replace(/chain\d+(\.\w+)$/, "index$1")
    .replace(/^coda\d+\.txt$/, "codaIndex.txt")
    .replace(/\.out$/, ".ind")
    .replace(/\.OUT$/, ".IND");
  // BUGS writes one index for each chain, as in line2.ind, or one for all, as in line.ind.
  return name === chainName ? [] : [...new Set([name, name.replace(/[._]?\d+(?=\.ind$)/i, "")])];
}

/** JAGS's chain 0 holds monitors pooled over chains, and its tables those pooled over iterations. */
export function isPooledMonitorName(fileName: string): boolean {
  return /(chain0|table\d+)\.\w+$/.test(fileName);
}

/** The chain files of `indexName` among the entries of its directory. */
export function listCodaChainNames(indexName: string, entries: string[]): string[] {
  const existingNames = new Set([...entries, indexName]);
  return entries
    .filter((entry) => listCodaIndexNames(entry).find((name) => existingNames.has(name)) === indexName)
    .sort(compareFileNames);
}

function parseMonitors({ index = "", fileName }: DrawsTable): Monitor[] {
  return index.split(/\r\n?|\n/).flatMap((line, lineIndex) => {
    if (line.trim() === "") return [];
    const [, name, first, last] = INDEX_LINE.exec(line) ?? [];
    if (name && Number(first) >= 1 && Number(last) >= Number(first))
      return [{ name, from: Number(first) - 1, to: Number(last) }];
    throw new LineError(
      `The index of ${fileName}`,
      lineIndex + 1,
      `${quoteText(line)} is not a name with its first and last line. Repair it.`,
    );
  });
}

function requireAgreement(table: DrawsTable, monitors: Monitor[]): void {
  const [iterations, lines] = [getColumn(table, 0), getColumn(table, 2)];
  const expectedRows = monitors.reduce((max, { to }) => Math.max(max, to), 0);
  if (expectedRows > table.rows) {
    throw new LineError(
      table.fileName,
      table.line,
      `the file ends after ${formatInteger(table.rows)} draws, but its index lists ${formatInteger(expectedRows)}. It was cut short, or the index is another run's.`,
    );
  }
  for (const { name, from, to } of monitors) {
    for (let row = from + 1; row < to; row++) {
      if (iterations[row] > iterations[row - 1]) continue;
      throw new LineError(
        table.fileName,
        lines[row],
        `the iterations of ${name} start again here, so the index does not match this file.`,
      );
    }
  }
}

/** A chain file of JAGS or BUGS: an iteration and a value on each line, one monitor after another. */
export const coda: DrawsFormat = {
  id: "coda",
  matches: ({ index }) => index !== undefined,

  describe(source, { first, index }) {
    if (!first) throw new NoDrawsYetError(`${source.name} is empty. Try again once the sampler has written it.`);
    const names = ["iteration", "value"];
    return {
      separator: "spaces",
      decimal: "point",
      names,
      headerLine: 1,
      comments: [],
      from: first.start,
      line: first.line,
      index,
    };
  },

  assemble(tables) {
    const monitors = tables.map(parseMonitors);
    const describeMonitors = (list: Monitor[]): string[] =>
      list.map(({ name, from, to }) => `${name} (${formatInteger(to - from)} draws)`);
    requireSameColumns(tables.map(({ fileName }, chain) => ({ fileName, names: describeMonitors(monitors[chain]) })));
    for (const table of tables) for (const column of table.textCells.keys()) throw createTextCellError(table, column);
    tables.forEach((table, chain) => requireAgreement(table, monitors[chain]));

    // Monitors that were recorded at the same iterations share a column of them, after the columns of values.
    const schedules = new Map<string, number>();
    const iterations = getColumn(tables[0], 0);
    const quantities = monitors[0].map(({ name, from, to }, column): Quantity => {
      const key = [iterations[from], iterations[to - 1], to - from].join();
      if (!schedules.has(key)) schedules.set(key, monitors[0].length + schedules.size);
      return { name, column, rows: to - from, iterationColumn: schedules.get(key) };
    });
    const rows = monitors[0].reduce((max, { from, to }) => Math.max(max, to - from), 0);
    const width = quantities.length + schedules.size;
    checkDrawLimits(rows * tables.length, width, "Thin the chains, or monitor fewer nodes.");
    const chains = tables.map((table, index): Chain => {
      const chain = { ...allocateColumns(width, rows), rows, burnIn: 0, file: table.file };
      monitors[index].forEach(({ from, to }, column) => {
        getColumn(chain, column).set(getColumn(table, 1).subarray(from, to));
        getColumn(chain, quantities[column].iterationColumn as number).set(getColumn(table, 0).subarray(from, to));
      });
      return chain;
    });
    return { draws: { format: "CODA", ...buildVariables(quantities), chains }, findings: [] };
  },
};

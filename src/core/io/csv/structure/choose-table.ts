import { InputError } from "../../../errors";
import { formatList, quoteText } from "../../../text/text";
import type { HeaderHints } from "./classify-lines";
import { countRequestedNames } from "./header";
import { isWord } from "./row-kinds";
import { parseSummaryLabel } from "./summary-labels";
import type { Table } from "./table";

const MAX_CHOICES = 8;

/** The tables that the user may mean, in file order. */
export function findCandidateTables(tables: Table[], { asked, header }: HeaderHints): Table[] {
  if (header !== undefined) return tables.filter((table) => (table.header?.line ?? 0) === header).slice(0, 1);
  const countNames = (table: Table): number => countRequestedNames(table.header ?? table.misfitHeader, asked);
  const lastHeaded = tables.findLastIndex((table) => table.header && table.rowCount > 0);
  const isSettings = (table: Table): boolean =>
    !table.header && tables.indexOf(table) < lastHeaded && table.sample.every((row) => isWord(row, 0));
  const isStatistics = ({ sample }: Table): boolean => sample.slice(0, 1).some((row) => parseSummaryLabel(row.text(0)));
  const maxNames = tables.reduce((max, table) => Math.max(max, countNames(table)), 0);
  // Each test narrows the list, unless that would empty it.
  const tests: ((table: Table, others: Table[]) => boolean)[] = [
    (table) => countNames(table) === maxNames,
    (table) => !isSettings(table),
    (table) => table.rowCount > 1,
    (table) => table.isSampleFull || !isStatistics(table),
    (table) => maxNames > 0 || table.isSampleFull || (table.numberFields.length > 0 && table.malformedCount === 0),
    (table, others) =>
      maxNames > 0 ||
      table.rowCount >= 10 ||
      table.isSampleFull ||
      others.every(({ rowCount }) => rowCount <= 4 * table.rowCount),
  ];
  return tests.reduce((remaining, test) => {
    const passed = remaining.filter((table) => test(table, remaining));
    return passed.length > 0 ? passed : remaining;
  }, tables);
}

export function createNoTableError(fileName: string, { header }: HeaderHints): InputError {
  return new InputError(
    `${fileName} ${header ? `has no row on line ${header} to be the header.` : "is empty. Add the data first."}`,
  );
}

export function createTableQuestion(fileName: string, candidates: Table[]): InputError {
  const lines = candidates.map(({ sections }) => String(sections[0].line));
  return new InputError(
    `${fileName} has ${candidates.length} tables that could be meant, from lines ${formatList(lines)}. Say which.`,
    candidates.slice(0, MAX_CHOICES).map(({ header }, index) => ({
      label: `The table from line ${lines[index]}${header ? `: ${quoteText(header.whole())}` : ""}`,
      change: { header: header?.line ?? 0 },
    })),
  );
}

export function createHeaderQuestion(fileName: string, line: number, text: string): InputError {
  return new InputError(
    `${fileName}, line ${line}: ${quoteText(text)} could be the header or a row of data. Say which.`,
    [
      { label: `Line ${line} is the header`, change: { header: line } },
      { label: "There is no header", change: { header: 0 } },
    ],
  );
}

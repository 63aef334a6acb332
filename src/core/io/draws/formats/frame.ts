import { getColumn } from "../../../draws/draws";
import { InputError } from "../../../errors";
import { range } from "../../../math/arrays";
import { normalizeName } from "../../../text/text";
import type { Evidence } from "../../csv/cells/notation";
import { getColumnTitle } from "../../csv/structure/columns";
import { findLayout } from "../../csv/structure/layout";
import { findNotesOffset } from "../../csv/table-end";
import { requireSameColumns } from "../assemble";
import { assembleRows } from "../assemble-rows";
import type { RowKeys } from "../chains";
import type { DrawsTable } from "../draws-table";
import type { Assembled, DrawsFormat } from "../format";
import { detectDecimalMark } from "../head";
import { decodeIndexPairs, parseIndexPair } from "../index-pair";
import { assembleArvizFrame, isTupleHeader } from "./arviz-frame";
import { detectSideBySideLayout, mapFieldsToColumns, splitSideBySide } from "./side-by-side";
import { parseStanQuantity, requireStanChain } from "./stan";

/** Refuses tables that hold something other than draws, by their column names. */
function requireDraws(fileName: string, names: string[]): void {
  const keys = new Set(names.map(normalizeName));
  const hasAny = (...candidates: string[]): boolean => candidates.some((name) => keys.has(name));
  requireStanChain(fileName, names);
  if (hasAny("mean") && hasAny("mcse", "rhat", "r_hat", "mcse_mean")) {
    throw new InputError(`${fileName} is a table of summaries, not of draws. Inspect the files that it was made from.`);
  }
  if (hasAny("value", ".value") && hasAny("parameter", ".variable", "variable")) {
    throw new InputError(
      `${fileName} is in long form, with one value in each row. Reshape it so that each quantity has a column.`,
    );
  }
}

/** Without its index, a CODA chain file would be read as one chain made of all its quantities. */
function requireNoCoda(table: DrawsTable): void {
  if (table.names.join() !== "column 1,column 2" || table.rows < 4) return;
  const counter = getColumn(table, 0);
  const period = counter.findIndex((value, row) => row > 0 && !(value > counter[row - 1]));
  if (period < 2 || !counter.every((value, row) => Number.isInteger(value) && value === counter[row % period])) return;
  throw new InputError(
    `${table.fileName} looks like a CODA chain file, but its index was not found. Put the index in the same directory, under the name that the sampler gave it.`,
  );
}

/** Without its .paramnames, a GetDist chain would be read as a plain table, and its weights ignored. */
function requireNoWeights(table: DrawsTable): void {
  const isCandidate = table.isHeaderMissing && table.names.length > 2 && /[._]\d+\.txt$/.test(table.fileName);
  if (!isCandidate || table.separator === "comma") return;
  const weights = getColumn(table, 0);
  const areCounts = weights.every((weight) => Number.isInteger(weight) && weight > 0) && weights.includes(1);
  if (!areCounts || weights.every((weight, row) => row === 0 || weight >= weights[row - 1])) return;
  throw new InputError(
    `The first column of ${table.fileName} may hold GetDist's weights, but no .paramnames file was found. Put that file in the same directory or, if the column is a quantity, set the header line to 0 (--header 0).`,
  );
}

/**
 * Whether the header is CmdStan's, in which "y.2" is y[2]. CmdStan writes lp__ before the parameters. R's packages
 * write it after them or add .chain, and in their names a dot is no index: b_dose0.5.
 */
function hasStanHeader(names: string[]): boolean {
  const dottedNames = names.filter((name) => /\.\d/.test(name));
  const lpColumn = names.indexOf("lp__");
  if (lpColumn < 0 || names.includes(".chain") || names.indexOf(dottedNames[0]) < lpColumn) return false;
  const stems = dottedNames.map((name) => name.slice(0, name.search(/\.\d/)));
  // The first element of each array has the index 1.
  return dottedNames.every((name, index) => stems[index] === stems[index - 1] || /^[^.]+\.1(\D|$)/.test(name));
}

function assemblePlainFrame(tables: DrawsTable[]): Assembled {
  const [{ names, indexPairField }] = tables;
  const getRowKeys = (table: DrawsTable): RowKeys =>
    indexPairField === undefined ? {} : decodeIndexPairs(getColumn(table, indexPairField));
  return assembleRows(tables, {
    format: names.includes(".chain")
      ? "draws_df"
      : indexPairField === undefined
        ? "table of draws"
        : "ArviZ data frame",
    fixedRoles: indexPairField === undefined ? [] : [[indexPairField, "counter"]],
    describeColumn: hasStanHeader(names) ? parseStanQuantity : undefined,
    getRowKeys,
  });
}

/** A table with a draw in each row: posterior's draws_df, an ArviZ data frame, or any other. */
export const frame: DrawsFormat = {
  id: "frame",
  matches: () => true,

  describe(source, _head, { columns = [], separator, decimal, header }) {
    const layout = findLayout(source, { asked: columns, separator, decimal, header, toleratesMalformedRows: true });
    const names = range(layout.width).map(() => "");
    const evidence: Evidence = {};
    const [firstColumn] = layout.columns;
    const hasIndexPairs = !Number.isNaN(parseIndexPair(firstColumn.preview[0] ?? ""));
    for (const column of layout.columns) {
      // R and pandas write their row numbers in a first column that has no name.
      const isRowNumber = layout.headerLine > 0 && column === firstColumn && layout.columns.length > 1;
      names[column.field] = isRowNumber ? column.name : getColumnTitle(column);
      if (!hasIndexPairs || column !== firstColumn) Object.assign(evidence, column.evidence);
    }
    requireDraws(source.name, names);
    return {
      separator: layout.separator,
      ...detectDecimalMark(source, evidence, layout.separator, decimal),
      firstField: firstColumn.field,
      indexPairField: hasIndexPairs ? firstColumn.field : undefined,
      names,
      headerLine: layout.headerLine || 1,
      isHeaderMissing: layout.headerLine === 0 && header === undefined,
      comments: [],
      from: layout.data.from,
      line: layout.data.line,
      to: findNotesOffset(source, layout),
    };
  },

  assemble(tables) {
    requireSameColumns(tables);
    tables.forEach(requireNoCoda);
    tables.forEach(requireNoWeights);
    if (tables[0].names.some(isTupleHeader)) return assembleArvizFrame(tables);
    const layout = detectSideBySideLayout(tables[0]);
    if (!layout) return assemblePlainFrame(tables);
    const chainTables = tables.flatMap((table) => splitSideBySide(table, layout));
    const { draws, findings } = assembleRows(chainTables, { format: "chains side by side" });
    return { draws: { ...draws, columnByField: mapFieldsToColumns(layout) }, findings };
  },
};

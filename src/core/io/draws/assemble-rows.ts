import { type Chain, getColumn } from "../../draws/draws";
import {
  classifySamplerColumns,
  findHamiltonianColumns,
  findRoleIndex,
  type SamplerRole,
} from "../../draws/sampler-columns";
import type { QuantityDraft } from "../../draws/variables";
import { InputError } from "../../errors";
import { sortFindingsBySeverity } from "../../finding";
import { createUnfinishedFinding, requireSameColumns, selectNumericQuantities } from "./assemble";
import { repeatWeightedRows, type RowKeys, splitChains } from "./chains";
import type { DrawsTable } from "./draws-table";
import type { Assembled } from "./format";

/** How one format's tables differ from a plain table with a draw in each row. */
interface RowLayout {
  format: string;
  /** Columns whose role follows from their position, whatever their name. */
  fixedRoles?: [column: number, role: SamplerRole][];
  /** Translates a column's header. A column for which it returns undefined is left out. */
  describeColumn?(header: string, column: number): QuantityDraft | undefined;
  /** Row keys that are not in columns of their own. */
  getRowKeys?(table: DrawsTable): RowKeys;
  getBurnIn?(chain: Chain, table: DrawsTable): number;
}

/** Columns with these roles index the rows, and are not listed even among the sampler's statistics. */
const INDEX_ROLES: (SamplerRole | undefined)[] = ["chain", "iteration", "counter"];

/** The roles by name that the values confirm: a parameter may be called "draw" or "warmup" too. */
function findColumnRoles(tables: DrawsTable[], fixedRoles: RowLayout["fixedRoles"]): Map<number, SamplerRole> {
  const [{ names }] = tables;
  const roles = new Map(fixedRoles);
  for (const [column, role] of classifySamplerColumns(names)) {
    const isEveryValue = (test: (value: number) => boolean): boolean =>
      tables.every((table) => getColumn(table, column).every(test));
    const isKey = role === "chain" || role === "iteration";
    if (roles.has(column) || (isKey && findRoleIndex(roles, role) !== undefined)) continue;
    if (isKey && !names[column].startsWith(".") && !isEveryValue((value) => !(value % 1))) continue;
    if (role === "warmup" && !isEveryValue((value) => value === 0 || value === 1)) continue;
    roles.set(column, role);
  }
  return roles;
}

/** Makes chains of tables with one draw in each row, using every column that belongs to the sampler. */
export function assembleRows(tables: DrawsTable[], layout: RowLayout): Assembled {
  requireSameColumns(tables);
  const [{ names, firstField, fileName }] = tables;
  const roles = findColumnRoles(tables, layout.fixedRoles);
  const logWeightColumn = findRoleIndex(roles, "logWeight");
  if (logWeightColumn !== undefined) {
    throw new InputError(
      `${fileName} holds weighted draws (${names[logWeightColumn]}), so plain summaries would be wrong. Resample them first.`,
    );
  }
  const candidates = names.flatMap((name, column): QuantityDraft | [] => {
    if (name === "" || INDEX_ROLES.includes(roles.get(column))) return [];
    const draft = layout.describeColumn ? layout.describeColumn(name, column) : { name, column };
    return draft && roles.has(column) ? { ...draft, role: "sampler" } : (draft ?? []);
  });
  const { quantities, variables, findings } = selectNumericQuantities(tables, candidates);

  const [chainColumn, iterationColumn, warmupColumn, weightColumn] = (
    ["chain", "iteration", "warmup", "weight"] as const
  ).map((role) => findRoleIndex(roles, role));
  const chains = tables.flatMap((table) => {
    const [chainIds, iterations, warmupFlags] = [chainColumn, iterationColumn, warmupColumn].map((column) =>
      column === undefined ? undefined : getColumn(table, column),
    );
    return splitChains(table, { chainIds, iterations, warmupFlags, ...layout.getRowKeys?.(table) }).map((chain) => ({
      ...chain,
      burnIn: chain.burnIn || (layout.getBurnIn?.(chain, table) ?? 0),
      isRunning: chain.rows === 0,
    }));
  });
  return {
    draws: {
      format: layout.format,
      quantities,
      variables,
      chains: weightColumn === undefined ? chains : repeatWeightedRows(chains, tables, weightColumn),
      hamiltonian: findHamiltonianColumns(quantities),
      iterationColumn,
      lineColumn: names.length,
      firstColumn: firstField,
    },
    findings: sortFindingsBySeverity([
      ...findings,
      createUnfinishedFinding(tables.find(({ bareLine }) => bareLine === "dropped")),
    ]),
  };
}

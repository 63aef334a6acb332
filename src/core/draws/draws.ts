import { InputError } from "../errors";
import { LIMITS } from "../limits";
import { allocateSharedDoubles } from "../math/arrays";
import type { AnalysisRequest } from "../spec/request";
import { formatInteger, formatCount } from "../text/text";
import { type ColumnCombination, combineColumns } from "./combine-columns";

/** Numbers by column: column `c` is the first `rows` values from `c * stride`. */
export interface Columns {
  values: Float64Array;
  stride: number;
  rows: number;
}

export interface Chain extends Columns {
  /** The rows that are dropped unless the user says otherwise. */
  burnIn: number;
  /** Functions of the columns, stored or evaluated when read. Their column numbers count down from −1. */
  derived?: (Float64Array | ColumnCombination)[];
  file?: string;
  /** Whether its sampler has not finished. Such a chain is left out while it has no kept draw. */
  isRunning?: boolean;
}

/** A "sampler" statistic, such as the step size, is displayed on request but never diagnosed. */
export type Role = "parameter" | "derived" | "logLikelihood" | "sampler";

/** A scalar or an array. Each of its elements is a quantity. */
export interface Variable {
  name: string;
  dims: string[];
  /** The labels along each dimension. */
  coords: string[][];
  role: Role;
  /** Set if the file stores `coords`. An element can then also be selected by its position, counted from this. */
  positionBase?: number;
}

export interface Quantity {
  name: string;
  column: number;
  /** Defaults to "parameter". */
  role?: Role;
  /** For an element of an array: the variable's name, and the element's index into each of its `coords`. */
  variable?: string;
  indices?: number[];
  /** Set if the request chooses which quantities are listed. It never changes which are diagnosed. */
  hidden?: boolean;
  /** An increasing function of the quantity before it, with which it shares its ranks. */
  followsPrevious?: boolean;
  /** A CODA monitor may have its own length and iteration numbers. */
  rows?: number;
  iterationColumn?: number;
}

/** The columns that a Hamiltonian sampler's diagnostics need. */
export interface SamplerColumns {
  divergent?: number;
  energy?: number;
  /** The energies of further steps, if each draw takes several. */
  otherEnergies?: number[];
  treeDepth?: number;
  maxDepth?: number;
}

/** Chains, whether sampled here or read from files. Every diagnostic, chart and export works on this. */
export interface Draws {
  quantities: Quantity[];
  /** The arrays that `Quantity.variable` refers to. */
  variables?: Variable[];
  /** ArviZ's log_likelihood group, which is neither listed nor diagnosed. */
  logLikelihood?: Quantity[];
  chains: Chain[];
  /** The program or format that they came from. */
  format?: string;
  hamiltonian?: SamplerColumns;
  iterationColumn?: number;
  /** The iterations from one row to the next, if `iterationColumn` does not tell. */
  thin?: number;
  /** Where each draw stands in its file. */
  lineColumn?: number;
  /** The column that the user counts as the first: R's row names stand before it. */
  firstColumn?: number;
  /** The column for each field of the file, if they differ because its chains are side by side. */
  columnByField?: number[];
}

export function getColumn(chain: Columns & Pick<Chain, "derived">, column: number): Float64Array {
  if (column >= 0) return chain.values.subarray(column * chain.stride, column * chain.stride + chain.rows);
  const derived = chain.derived?.[-1 - column] ?? new Float64Array(0);
  if (ArrayBuffer.isView(derived)) return derived;
  return combineColumns(derived, (input) => getColumn(chain, input), new Float64Array(chain.rows));
}

export function getChainDraws(chain: Chain, quantity: Pick<Quantity, "column" | "rows">): Float64Array {
  return getColumn(chain, quantity.column).subarray(0, quantity.rows);
}

/** The sampler's iterations from one stored draw of `quantity` to the next. */
export function getIterationStep({ thin, iterationColumn }: Draws, chain: Chain, quantity: Quantity): number {
  const column = quantity.iterationColumn ?? iterationColumn;
  if (thin !== undefined || column === undefined) return thin ?? 1;
  // The first step may be shorter: MrBayes counts 1, 100, 200.
  const iterations = getChainDraws(chain, { column, rows: quantity.rows }).subarray(-2);
  return iterations[1] - iterations[0] || 1;
}

/** Refuses, before memory runs out, to hold this many draws. */
export function checkDrawLimits(rows: number, width: number, remedy: string): void {
  if (rows > LIMITS.drawsPerQuantity) {
    throw new InputError(
      `${formatInteger(rows)} draws are too many: the limit is ${formatInteger(LIMITS.drawsPerQuantity)} over all chains. ${remedy}`,
    );
  }
  requireMemory(rows, width, remedy);
}

export function requireMemory(rows: number, width: number, remedy: string): void {
  if (rows * width > LIMITS.storedValues) {
    const formatSize = (values: number): string => `${(values / 1.25e8).toFixed(1)} GB`;
    throw new InputError(
      `${formatInteger(rows)} draws of ${formatCount(width, "quantity", "quantities")} need ${formatSize(rows * width)} of memory, ` +
        `and the limit is ${formatSize(LIMITS.storedValues)}. ${remedy}`,
    );
  }
}

export function allocateColumns(width: number, stride: number): Columns {
  return { values: allocateSharedDoubles(width * stride), stride, rows: 0 };
}

/** The chains that count, each with the rows that it drops. One cut drives every number, chart and export. */
export type ChainSelection = { index: number; burnIn: number }[];

export function selectChains({ chains }: Draws, { burnIn, excludeChains = [] }: AnalysisRequest): ChainSelection {
  const missingChain = excludeChains.find((number) => number > chains.length);
  if (missingChain)
    throw new InputError(
      `There is no chain ${missingChain} to leave out: this run has ${formatCount(chains.length, "chain")}.`,
    );
  const cut = chains
    .map((chain, index) => ({ index, burnIn: Math.min(burnIn ?? chain.burnIn, chain.rows) }))
    .filter(({ index }) => !excludeChains.includes(index + 1));
  if (cut.length === 0) throw new InputError("Every chain is left out. Keep at least one.");
  const maxRows = Math.max(...cut.map(({ index }) => chains[index].rows));
  if (burnIn && burnIn >= maxRows) {
    throw new InputError(
      `A burn-in of ${formatInteger(burnIn)} leaves no draws: the longest chain has ${formatCount(maxRows, "row")}. Lower it.`,
    );
  }
  const started = cut.filter(({ index, burnIn }) => !chains[index].isRunning || chains[index].rows > burnIn);
  return started.length > 0 ? started : cut;
}

export function selectKeptDraws(
  { chains }: Draws,
  cut: ChainSelection,
  quantity: Pick<Quantity, "column" | "rows">,
): Float64Array[] {
  return cut.map(({ index, burnIn }) => getChainDraws(chains[index], quantity).subarray(burnIn));
}

/** The array that a quantity is an element of. A model's estimands state it only in their names. */
export function getVariableName({ variable, name }: Quantity): string | undefined {
  return variable ?? getArrayName(name);
}

/** "theta" for "theta[2,1]". */
export function getArrayName(name: string): string | undefined {
  return /^(.+?)\[.*\]/.exec(name)?.[1];
}

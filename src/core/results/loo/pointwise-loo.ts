import type { DataFrame } from "../../data/data-frame";
import { type Draws, getVariableName, type Quantity } from "../../draws/draws";
import { listLogLikelihood } from "../../draws/variables";
import { InputError } from "../../errors";
import type { CrossValidator, LooJob } from "../../inference/loo-batches";
import { getParetoThreshold, type PointwiseEstimate } from "../../inference/psis";
import { type TableOrigin, translateLocations } from "../../io/formats/origin";
import { LIMITS } from "../../limits";
import { sum } from "../../math/arrays";
import type { ObservedRows, RowIdentity } from "../../models/log-likelihood/row-likelihood";
import type { PreparedModel } from "../../models/prepared-model";
import { formatInteger } from "../../text/text";

/** PSIS-LOO for each row. A model's rows have an `identity`, and the columns of a file have `names`. */
export interface PointwiseLoo {
  elpd: Float64Array;
  lpd: Float64Array;
  paretoK: Float64Array;
  paretoThreshold: number;
  identity?: RowIdentity;
  names?: string[];
  /** Set if the table was converted from another format, so that its lines are in no file. */
  origin?: TableOrigin;
}

/** Pairs of a row and a draw in one task. */
const BATCH_PAIRS = 400_000;

/** The columns of a file's pointwise log-likelihood. Of two arrays that are named as one, the first counts. */
export function listPointwiseColumns(draws: Draws): Quantity[] {
  const columns = listLogLikelihood(draws);
  return draws.logLikelihood ?? columns.filter((column) => getVariableName(column) === getVariableName(columns[0]));
}

export class MissingLikelihoodError extends InputError {}

export function requirePointwiseColumns(draws: Draws): void {
  if (listLogLikelihood(draws).length > 0) return;
  throw new MissingLikelihoodError(
    "Leave-one-out needs the log-likelihood of each observation, and this run has none. Save it as an array named log_lik, loglik or log_likelihood, or as InferenceData's log_likelihood group.",
  );
}

/** Equal rows have equal results. `positions[row]` is the index in `rowIndices` of the first row that equals `row`. */
function findDistinctRows({ rowCount, columns }: DataFrame): { rowIndices: Int32Array; positions: Int32Array } {
  const arrays = [...columns.values()]
    .flatMap((column): (ArrayLike<number> | undefined)[] =>
      column.type === "factor" ? [column.codes] : [column.values, column.censoring],
    )
    .filter((array) => array !== undefined);
  const positionByKey = new Map<string, number>();
  const rowIndices: number[] = [];
  const positions = new Int32Array(rowCount).map((_, row) => {
    const key = arrays.map((array) => array[row]).join();
    if (!positionByKey.has(key)) positionByKey.set(key, rowIndices.push(row) - 1);
    return positionByKey.get(key) as number;
  });
  return { rowIndices: Int32Array.from(rowIndices), positions };
}

/** The run has `observedRows`, or else a stored log-likelihood. */
export async function crossValidateRun(
  { prepared, observedRows, draws }: { prepared?: PreparedModel; observedRows?: ObservedRows; draws: Draws },
  cut: LooJob["cut"],
  crossValidator: CrossValidator,
): Promise<PointwiseLoo> {
  const { chains } = draws;
  const drawCount = sum(cut.map(({ index, burnIn }) => chains[index].rows - burnIn));
  if (drawCount < 2) throw new InputError("Leave-one-out needs at least 2 kept draws. Keep more.");
  const model = prepared &&
    observedRows && { prepared, frame: observedRows.frame, ...findDistinctRows(observedRows.frame) };
  const columns = model ? [] : listPointwiseColumns(draws);
  const observationCount = model ? model.rowIndices.length : columns.length;
  if (observationCount * drawCount > LIMITS.looPairs) {
    throw new InputError(
      `Leave-one-out would evaluate ${formatInteger(observationCount)} distinct rows under ${formatInteger(drawCount)} draws, and the limit of their product is ${formatInteger(LIMITS.looPairs)}. Use fewer draws, or filter the rows.`,
    );
  }
  const source = model ?? { columns: columns.map(({ column, rows }) => ({ column, rows })) };
  const batchSize = Math.ceil(BATCH_PAIRS / drawCount);
  const estimates = (await crossValidator({ chains, cut, source, batchSize, observationCount })).flat();
  const collectField = (field: keyof PointwiseEstimate): Float64Array =>
    Float64Array.from(model?.positions ?? columns.keys(), (position) => estimates[position][field]);
  const loo: PointwiseLoo = {
    elpd: collectField("elpd"),
    lpd: collectField("lpd"),
    paretoK: collectField("paretoK"),
    paretoThreshold: getParetoThreshold(drawCount),
    identity: observedRows?.identity,
    origin: (prepared?.kind === "groups"
      ? prepared.data.table
      : prepared?.kind === "regression"
        ? prepared.table
        : undefined
    )?.layout.hints?.origin,
    names: model ? undefined : columns.map(({ name }) => name),
  };
  const invalidRow = loo.elpd.findIndex((value) => !Number.isFinite(value));
  if (invalidRow < 0) return loo;
  throw new InputError(
    `Leave-one-out is not defined for ${formatRowLabel(loo, invalidRow)}: in some draws its log-likelihood is infinite, missing or too extreme. Check the model there.`,
  );
}

/** "line 12", "value 3" or "log_lik[7]". */
export function formatRowLabel({ names, identity, origin }: PointwiseLoo, row: number): string {
  const line = identity?.lines[row];
  if (line && origin) return translateLocations(`line ${line}`, origin, identity.fields[row]);
  return names?.[row] ?? (line ? `line ${formatInteger(line)}` : `value ${formatInteger(row + 1)}`);
}

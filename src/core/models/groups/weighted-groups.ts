import type { DataFrame, FactorColumn } from "../../data/data-frame";
import { combineFactors, selectValues } from "../../data/frame-operations";
import {
  createGroupObservations,
  type DataRequirements,
  type GroupObservations,
  mergeGroupObservations,
  PLOTTED_VALUES,
  shiftLines,
} from "../../data/group-observations";
import { computeWeightedMoments, createRepeatedObservations } from "../../data/weighted-statistics";
import { InputError } from "../../errors";
import { getNumericColumn } from "../../formula/evaluate-variables";
import { RESPONSE_INDEX } from "../../formula/formula";
import { getVariableColumn } from "../../formula/variable";
import { LIMITS } from "../../limits";
import { range, sum } from "../../math/arrays";
import type { RegressionModelSpec } from "../../spec/regression-spec";
import { formatInteger } from "../../text/text";
import { makeNamesUnique } from "../../text/unique-names";
import { poolStatistics, type Statistics } from "../../data/statistics";
import type { Group } from "./group-data";
import { readObservations, removeZeroWeightRows } from "../regression/observations";

// Groups whose rows have trials, exposures or frequencies, streamed a chunk at a time.

export interface WeightedGroupsJob {
  /** The response and its qualifying columns, as an intercept-only model. */
  model: RegressionModelSpec;
  /** The keys of the frame's grouping factors. */
  groupKeys: string[];
  needs: DataRequirements;
}

/** One chunk's part of a group. */
export interface WeightedGroupPart {
  labels: string[];
  /** Of the response or, with a denominator, of the response divided by it. */
  sample: GroupObservations;
  /** Weighted by the denominators. */
  rates?: Statistics;
  inverseDenominator: number;
}

function requireGroupLimit(groupCount: number): void {
  if (groupCount <= LIMITS.groups) return;
  throw new InputError(
    `There are over ${LIMITS.groups} groups, which is the limit. Group by a column with fewer labels.`,
  );
}

function requireHeldValueLimit({ retainValues }: DataRequirements, valueCount: number): void {
  if (!retainValues || valueCount <= LIMITS.heldRows) return;
  throw new InputError(
    `The weights add up to over ${formatInteger(LIMITS.heldRows)} values, which is the limit for this model. Filter the rows, or use the normal model.`,
  );
}

export function summarizeWeightedGroups(
  allRows: DataFrame,
  { model, groupKeys, needs }: WeightedGroupsJob,
): WeightedGroupPart[] {
  const frame = removeZeroWeightRows(allRows, model);
  const { weights, trials, exposure } = readObservations(frame, model);
  const response = getNumericColumn(frame, getVariableColumn(model.formula.variables[RESPONSE_INDEX]) as string).values;
  const denominators = trials ?? exposure;
  requireHeldValueLimit(needs, weights ? sum(weights) : 0);

  const factors = groupKeys.map((key) => frame.columns.get(key) as FactorColumn);
  const grouping = factors.length > 0 ? combineFactors(factors) : undefined;
  requireGroupLimit(grouping?.levels.length ?? 1);
  const rowsByGroup = range(grouping?.levels.length ?? 1).map((): number[] => []);
  // A row of no trials says nothing.
  for (let row = 0; row < frame.rowCount; row++)
    if (denominators?.[row] !== 0) rowsByGroup[grouping?.codes[row] ?? 0].push(row);

  return rowsByGroup
    .filter((rows) => rows.length > 0)
    .map((rows) => {
      const [frequencies, sizes] = [weights, denominators].map((column) => column && selectValues(column, rows));
      const values = selectValues(response, rows).map((value, i) => value / (sizes?.[i] ?? 1));
      const lines = selectValues(frame.sourceLines, rows);
      return {
        labels: factors.map(({ codes, levels }) => levels[codes[rows[0]]]),
        sample: frequencies
          ? createRepeatedObservations(
              values,
              frequencies,
              lines,
              needs,
              needs.retainValues ? Infinity : PLOTTED_VALUES,
            )
          : createGroupObservations(values, lines, needs, PLOTTED_VALUES),
        rates:
          sizes &&
          computeWeightedMoments(
            values,
            sizes.map((size, i) => size * (frequencies?.[i] ?? 1)),
          ),
        inverseDenominator: sizes ? sum(sizes.map((size, i) => (frequencies?.[i] ?? 1) / size)) : 0,
      };
    });
}

export function mergeWeightedGroups(
  chunks: { value: WeightedGroupPart[]; lineOffset: number }[],
  { model, needs }: WeightedGroupsJob,
): Group[] {
  const partsByLabels = new Map<string, WeightedGroupPart[]>();
  for (const { value, lineOffset } of chunks) {
    for (const part of value) {
      const key = JSON.stringify(part.labels);
      partsByLabels.set(key, [
        ...(partsByLabels.get(key) ?? []),
        { ...part, sample: shiftLines(part.sample, lineOffset) },
      ]);
    }
  }
  const groupParts = [...partsByLabels.values()];
  if (groupParts.length === 0) throw new InputError("Every row has a weight of 0, or no trials. Check those columns.");
  requireGroupLimit(groupParts.length);
  requireHeldValueLimit(needs, sum(groupParts.flat().map(({ sample }) => sample.tally.n)));
  const labels = makeNamesUnique(groupParts.map(([{ labels }]) => labels.join(":")));
  return groupParts.map((parts, index) => {
    const sample = mergeGroupObservations(parts.map((part) => part.sample));
    // A table of frequencies has no order of observations, so there is no serial dependence to check.
    if (model.weights !== undefined) for (const tally of [sample.tally, sample.logs]) if (tally) tally.rises = false;
    const { n, mean, sumSquaredDeviations } = sample.tally;
    const group = { label: labels[index], n, mean, sumSquaredDeviations, sample };
    if (!parts[0].rates) return group;
    const rates = poolStatistics(parts.flatMap((part) => part.rates ?? []));
    return {
      ...group,
      mean: rates.mean,
      // Rescaled to the row count, so that it gives the weighted sd of the rates.
      sumSquaredDeviations: (rates.sumSquaredDeviations * n) / rates.n,
      denominator: rates.n,
      inverseDenominator: sum(parts.map((part) => part.inverseDenominator)),
    };
  });
}

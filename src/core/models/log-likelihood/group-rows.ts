import type { Column, DataFrame, FactorColumn } from "../../data/data-frame";
import { combineFactors, selectRows, selectValues } from "../../data/frame-operations";
import { FAMILIES } from "../../families/families";
import { type Family, getObservation } from "../../families/family";
import { getNumericColumn } from "../../formula/evaluate-variables";
import { concatenate, range } from "../../math/arrays";
import { makeNamesUnique } from "../../text/unique-names";
import type { Estimand } from "../estimand";
import type { Data, Group } from "../groups/group-data";
import type { WeightedGroupsJob } from "../groups/weighted-groups";
import { readObservations, removeZeroWeightRows } from "../regression/observations";
import { convertToLogLikelihood, type ObservedRows, type RowLikelihood } from "./row-likelihood";

// The rows of a model of independent groups, as a frame with the factor `group` and the columns of `GroupColumns`.

/** `response` is on the scale of `Design.response`. */
type GroupColumns = { response: Float64Array } & Partial<Record<"weights" | "trials" | "exposure", Float64Array>>;

const LINKS: Partial<Record<Family["link"], (mean: number) => number>> = {
  logit: (p) => Math.log(p / (1 - p)),
  log: Math.log,
};

/** Drops the rows of the groups that `data` leaves out. `labels[codes[row]]` is a row's group. */
function createGroupRows(
  data: Data,
  { labels, codes }: { labels: string[]; codes: ArrayLike<number> },
  columns: GroupColumns,
  sourceLines: Float64Array,
): ObservedRows {
  const groups = labels.map((label) => data.groups.find((group) => group.label === label));
  const getField = (row: number): number => groups[codes[row]]?.field ?? -1;
  const rows = range(sourceLines.length)
    .filter((row) => groups[codes[row]] && columns.trials?.[row] !== 0)
    .sort((a, b) => sourceLines[a] - sourceLines[b] || getField(a) - getField(b));
  const frameColumns = new Map<string, Column>([
    ["group", { type: "factor", codes: Int32Array.from(codes), levels: labels }],
  ]);
  for (const [name, values] of Object.entries(columns)) if (values) frameColumns.set(name, { type: "numeric", values });
  const frame = selectRows({ rowCount: sourceLines.length, columns: frameColumns, sourceLines }, rows);
  const { toDataScale, isDiscrete } = FAMILIES[data.model];
  return {
    frame,
    identity: {
      lines: frame.sourceLines,
      fields: Int32Array.from(rows, getField),
      responses: selectValues(columns.response, rows).map((value) => toDataScale(value)),
      weights: columns.weights && selectValues(columns.weights, rows),
      isDiscrete,
    },
  };
}

/** Each of `groups` holds all its values. */
export function convertGroupsToRows(data: Data, groups: Group[]): ObservedRows {
  const samples = groups.flatMap(({ sample }) => sample ?? []);
  const values = concatenate(samples.map((sample) => sample.values));
  const codes = concatenate(samples.map((sample, index) => sample.values.map(() => index)));
  return createGroupRows(
    data,
    { labels: groups.map(({ label }) => label), codes },
    { response: data.model === "lognormal" ? values.map(Math.log) : values },
    concatenate(samples.map(({ lines }) => lines)),
  );
}

/** For a table with trials, exposures or frequencies. */
export function convertWeightedFrameToRows(data: Data, allRows: DataFrame, job: WeightedGroupsJob): ObservedRows {
  const frame = removeZeroWeightRows(allRows, job.model);
  const { response, weights, trials, exposure } = readObservations(frame, job.model);
  const factors = job.groupKeys.map((key) => frame.columns.get(key) as FactorColumn);
  const codes = factors.length > 0 ? combineFactors(factors).codes : new Int32Array(frame.rowCount);
  const labels: string[] = [];
  codes.forEach((code, row) => (labels[code] ??= factors.map((factor) => factor.levels[factor.codes[row]]).join(":")));
  const columns = { response, weights, trials, exposure };
  return createGroupRows(data, { labels: makeNamesUnique(labels), codes }, columns, frame.sourceLines);
}

/** `samplerColumns` refer to `data.groups` by index. */
export function createGroupLikelihood(data: Data, samplerColumns: Estimand[], frame: DataFrame): RowLikelihood {
  const family = FAMILIES[data.model];
  const link = LINKS[family.link];
  const [response, trials, exposure] = ["response", "trials", "exposure"].map((name) =>
    frame.columns.has(name) ? getNumericColumn(frame, name).values : undefined,
  );
  const observations = { rowCount: frame.rowCount, response: response as Float64Array, trials, exposure };
  const { codes, levels } = frame.columns.get("group") as FactorColumn;
  const kinds = [family.meanName, ...family.getParameterNames(observations)];
  const groupIndices = levels.map((label) => data.groups.findIndex((group) => group.label === label));
  const columnsByLevel = groupIndices.map((index) =>
    kinds.map((kind) =>
      samplerColumns.findIndex((column) => column.kind === kind && (column.group ?? index) === index),
    ),
  );
  return {
    computeLogLikelihood(row, getColumn, output) {
      const [means, ...parameterDraws] = columnsByLevel[codes[row]].map(getColumn);
      output.set(link ? means.map(link) : means);
      convertToLogLikelihood(family, getObservation(observations, row), parameterDraws, output);
    },
    getPower: (row) => data.groups[groupIndices[codes[row]]].weight ?? 1,
  };
}

import { exponentiateDistribution } from "../../distributions/transformed";
import { InputError } from "../../errors";
import { FAMILIES } from "../../families/families";
import { DEFAULT_OBSERVATION, type Observation } from "../../families/family";
import { normalizeNumeral } from "../../formula/evaluate-variables";
import { listPredictors } from "../../formula/formula";
import { listVariableColumns } from "../../formula/variable";
import { createRandomStream } from "../../math/random";
import { parseTypedNumber } from "../../spec/typed-number";
import { findNameIndex, formatList, quoteText } from "../../text/text";
import type { Estimand } from "../estimand";
import { addRandomTermVariance, createLinearForm, evaluateLinearForm, type LinearForm } from "./draw-layout";
import { createEstimandNames, type EstimandValue, type RegressionContext } from "./linear-estimand";
import { getLinearMarginal } from "./linear-model";
import { createMeanValue, formatResponse, getMeanNoun } from "./marginal-means";
import { encodeSetting, type Setting } from "./reference-grid";
import type { RegressionData } from "./regression-data";
import type { ColumnSummary } from "./table-summary";

export interface Prediction {
  setting: Setting;
  /** The columns whose values lie outside the range of the data. */
  extrapolated: string[];
  /** The groupings for which no unit is named, so that the row belongs to a new one. */
  newGroupings: string[];
  /** In the data's units. The ordinal family has no next value on a numeric scale. */
  mean: Estimand;
  nextValue?: Estimand;
}

/** The columns that a prediction can give a value for. */
export function listPredictionColumns({ model, randomTerms }: RegressionData): string[] {
  const variables = [...listPredictors(model.formula), ...randomTerms.flatMap(({ group }) => group)];
  const names = variables.flatMap((index) => listVariableColumns(model.formula.variables[index]));
  return [...new Set([...names, model.trials, model.exposure, model.sigmaBy])].filter((name) => name !== undefined);
}

function parseValue(name: string, summary: ColumnSummary, typed: string | number): string | number {
  const text = String(typed).trim();
  if (summary.type === "numeric") {
    const value = typeof typed === "number" ? typed : parseTypedNumber(text);
    if (Number.isFinite(value)) return value;
    throw new InputError(`The prediction gives ${name} = ${quoteText(text)}, but ${name} is numeric. Give a number.`);
  }
  const { levels } = summary;
  const level =
    levels[findNameIndex(levels, text)] ?? levels.find((label) => normalizeNumeral(label) === normalizeNumeral(text));
  if (level !== undefined) return level;
  throw new InputError(
    `The prediction gives ${name} = ${quoteText(text)}, which no row has. Omit ${name}, or give one of ${formatList(levels.map(quoteText), 20)}.`,
  );
}

function parseSetting(data: RegressionData, values: Record<string, string | number>): Setting {
  const names = listPredictionColumns(data);
  const entries = Object.entries(values).map(([typedName, typed]): [string, string | number] => {
    const name = names[findNameIndex(names, typedName)];
    if (name !== undefined) return [name, parseValue(name, data.columns.get(name) as ColumnSummary, typed)];
    const choices = names.length > 0 ? `Its columns are ${formatList(names, 20)}.` : "It has none.";
    throw new InputError(
      `The prediction names ${quoteText(typedName)}, which is not a predictor of the model. ${choices}`,
    );
  });
  return new Map(entries);
}

function readObservation({ model, sigmaLevels }: RegressionData, setting: Setting): Observation {
  const getValue = (name?: string): number => Number((name === undefined ? undefined : setting.get(name)) ?? 1);
  const [trials, exposure] = [getValue(model.trials), getValue(model.exposure)];
  if (!(Number.isInteger(trials) && trials > 0))
    throw new InputError(`The prediction's ${model.trials} must be a whole number above 0.`);
  if (!(exposure > 0)) throw new InputError(`The prediction's ${model.exposure} must be above 0.`);
  const sigmaIndex = sigmaLevels?.indexOf(String(setting.get(model.sigmaBy as string))) ?? 0;
  if (sigmaIndex < 0)
    throw new InputError(`The prediction needs a value for ${model.sigmaBy}, since the spread depends on it.`);
  return { ...DEFAULT_OBSERVATION, trials, exposure, sigmaIndex };
}

/** The index of the unit that `setting` names in a random term, or -1. */
function findUnit({ model, randomTerms }: RegressionData, termIndex: number, setting: Setting): number {
  const { group, levels } = randomTerms[termIndex];
  const labels = group.map((index) => {
    const { label, isFactor } = model.formula.variables[index];
    const value = setting.get(label);
    return isFactor && value !== undefined ? normalizeNumeral(String(value)) : value;
  });
  return labels.includes(undefined) ? -1 : levels.indexOf(labels.join(":"));
}

/** The row of each random term for which no unit is named, by the term's index. */
type NewUnitRows = Map<number, Float64Array>;

function createNextValue(
  context: RegressionContext,
  row: Float64Array,
  unitForm: LinearForm,
  newUnitRows: NewUnitRows,
  observation: Observation,
  stream: number,
): EstimandValue {
  const { data, layout } = context;
  const family = FAMILIES[data.model.family];
  const exact = data.isExact ? getLinearMarginal(data, row, true) : undefined;
  return {
    exact: exact && family.id === "lognormal" ? exponentiateDistribution(exact) : exact,
    moments: family.id === "lognormal" || family.id === "student" ? 0 : undefined,
    source(getColumn, output) {
      // A chain's first draw identifies it and the seed, so each chain gets its own stream.
      const random = createRandomStream(new Uint32Array(getColumn(0).slice(0, 1).buffer)[0], stream);
      const variances = new Float64Array(output.length);
      for (const [termIndex, z] of newUnitRows) {
        const moments = Float64Array.from([...z].flatMap((first) => [...z].map((second) => first * second)));
        addRandomTermVariance(layout.randomTerms[termIndex], moments, getColumn, variances);
      }
      const parameterDraws = layout.familyParameters.map(({ column }) => getColumn(column));
      evaluateLinearForm(new Map([...createLinearForm(layout, row), ...unitForm]), getColumn, output).forEach(
        (mean, i) => {
          const eta = mean + Math.sqrt(Math.max(variances[i], 0)) * random.normal();
          const { quantile } = family.getDistribution(
            observation,
            eta,
            parameterDraws.map((draws) => draws[i]),
          );
          output[i] = family.toDataScale(quantile(random.uniform()));
        },
      );
    },
  };
}

function createPrediction(context: RegressionContext, setting: Setting, label: string, stream: number): Prediction {
  const { data, layout } = context;
  const row = encodeSetting(data, data.fixedColumns, setting);
  const unitForm: LinearForm = new Map();
  const newUnitRows: NewUnitRows = new Map();
  data.randomTerms.forEach(({ columns }, termIndex) => {
    const [z, unit] = [encodeSetting(data, columns, setting), findUnit(data, termIndex, setting)];
    const offset = layout.randomTerms[termIndex].effectOffset + unit * z.length;
    if (unit < 0) newUnitRows.set(termIndex, z);
    else z.forEach((weight, index) => unitForm.set(offset + index, weight));
  });
  if (![row, unitForm.values(), ...newUnitRows.values()].every((values) => [...values].every(Number.isFinite))) {
    throw new InputError(`A term of the formula is undefined at ${label}. Give other values for the prediction.`);
  }
  const isOutside = ([name, value]: [string, string | number]): boolean => {
    const summary = data.columns.get(name) as ColumnSummary;
    const isPredictor = name !== data.model.trials && name !== data.model.exposure;
    return isPredictor && summary.type === "numeric" && (Number(value) < summary.min || Number(value) > summary.max);
  };
  const noun = getMeanNoun(data);
  const where = label === "" ? "" : ` at ${label}`;
  const nextValue = createNextValue(context, row, unitForm, newUnitRows, readObservation(data, setting), stream);
  return {
    setting,
    extrapolated: [...setting].filter(isOutside).map(([name]) => name),
    newGroupings: [...new Set([...newUnitRows.keys()].map((index) => data.randomTerms[index].groupName))],
    mean: {
      ...createEstimandNames("fitted", [label], noun + where, `the ${noun} of ${formatResponse(data)}${where}`),
      ...createMeanValue(context, row, unitForm),
    },
    nextValue: data.categories
      ? undefined
      : { ...createEstimandNames("yNew", [label], `next value${where}`), ...nextValue },
  };
}

export function listPredictions(context: RegressionContext, requests: Record<string, string | number>[]): Prediction[] {
  const settings = requests.map((values) => parseSetting(context.data, values));
  const settingByLabel = new Map(
    settings.map((setting) => [[...setting].map((entry) => entry.join("=")).join(), setting]),
  );
  return [...settingByLabel].map(([label, setting], index) => createPrediction(context, setting, label, index));
}

import { FAMILIES } from "../../families/families";
import { DEFAULT_OBSERVATION } from "../../families/family";
import { computeCategoryProbability } from "../../families/ordinal";
import { RESPONSE_INDEX } from "../../formula/formula";
import { listPairs } from "../group-pairs";
import type { Estimand } from "../estimand";
import { createLinearForm, evaluateLinearForm, type LinearForm } from "./draw-layout";
import {
  createEstimandNames,
  createLinearValue,
  type EstimandValue,
  exponentiateValue,
  mapValues,
  type RegressionContext,
  subtractRows,
} from "./linear-estimand";
import { type Cell, encodeSetting } from "./reference-grid";
import type { RegressionData } from "./regression-data";

/** What a family's mean is called in sentences, in the data's units. */
export function getMeanNoun({ model }: RegressionData): string {
  const { meanName, link } = FAMILIES[model.family];
  if (model.family === "lognormal") return "geometric mean";
  if (link === "cumulative-logit") return "latent mean";
  return meanName === "p" ? "probability" : meanName === "lambda" && model.exposure !== undefined ? "rate" : "mean";
}

/** "Claims per Holders", "Admit = Admitted". */
export function formatResponse({ model }: RegressionData): string {
  const { formula, exposure, success } = model;
  const { label } = formula.variables[RESPONSE_INDEX];
  return exposure !== undefined ? `${label} per ${exposure}` : success !== undefined ? `${label} = ${success}` : label;
}

/** Whether effects multiply the mean, so that the answer is a ratio. */
export function isMultiplicative({ model }: RegressionData): boolean {
  return model.family === "lognormal" || FAMILIES[model.family].link === "log";
}

/** The linear predictor at `row`. The ordinal family's is measured from the mean of the cutpoints, as in emmeans. */
function createPredictorValue(context: RegressionContext, row: Float64Array, unitForm: LinearForm): EstimandValue {
  const cutpoints = context.data.categories ? context.layout.familyParameters : [];
  const centering = cutpoints.map(({ column }): [number, number] => [column, -1 / cutpoints.length]);
  return createLinearValue(context, row, new Map([...unitForm, ...centering]));
}

/** The mean at `row`, in the data's units. `unitForm` adds the effects of particular units. */
export function createMeanValue(
  context: RegressionContext,
  row: Float64Array,
  unitForm: LinearForm = new Map(),
): EstimandValue {
  const family = FAMILIES[context.data.model.family];
  const predictor = createPredictorValue(context, row, unitForm);
  if (family.id === "lognormal") return { ...exponentiateValue(predictor), moments: 0 };
  return family.meanName === "mu" ? predictor : mapValues([predictor], family.inverseLink);
}

/** A function of the linear predictor at `row` and of an ordinal model's cutpoints. */
function createOrdinalValue(
  { layout }: RegressionContext,
  row: Float64Array,
  compute: (eta: number, cutpoints: number[]) => number,
): EstimandValue {
  return {
    source(getColumn, output) {
      const cutpointDraws = layout.familyParameters.map(({ column }) => getColumn(column));
      evaluateLinearForm(createLinearForm(layout, row), getColumn, output).forEach((eta, i) => {
        output[i] = compute(
          eta,
          cutpointDraws.map((draws) => draws[i]),
        );
      });
    },
  };
}

/** The mean at `row` on the scale of the plotted data, which for an ordinal response is its 0-based level. */
export function createExpectedValue(context: RegressionContext, row: Float64Array): EstimandValue {
  if (!context.data.categories) return createMeanValue(context, row);
  return createOrdinalValue(
    context,
    row,
    (eta, cutpoints) => FAMILIES.ordinal.getDistribution(DEFAULT_OBSERVATION, eta, cutpoints).mean,
  );
}

function listCategoryProbabilities(
  context: RegressionContext,
  row: Float64Array,
  label: string,
  where: string,
): Estimand[] {
  return (context.data.categories ?? []).map((category, index) => ({
    ...createEstimandNames(
      "p",
      [label, category],
      `probability of ${category}`,
      `the probability of ${formatResponse(context.data)} = ${category}${where}`,
    ),
    ...createOrdinalValue(context, row, (eta, cutpoints) => computeCategoryProbability(index, eta, cutpoints)),
  }));
}

export interface MarginalMeans {
  estimands: Estimand[];
  /** Each cell's mean, in the data's units. */
  means: Estimand[];
  /** For each compared pair of cells, its comparisons by kind. */
  comparisons: Record<string, Estimand | undefined>[];
}

function compareCells(
  context: RegressionContext,
  cells: Cell[],
  rows: Float64Array[],
  group: number,
  base: number,
): Record<string, Estimand | undefined> {
  const { data } = context;
  const family = FAMILIES[data.model.family];
  const isLognormal = family.id === "lognormal";
  const [label, baseLabel] = [cells[group].label, cells[base].label];
  const createComparison = (kind: string, noun: string, value: EstimandValue): Estimand => {
    const relation = `in ${cells[group].phrase} ${kind === "diff" ? "minus" : "over"} that in ${cells[base].phrase}`;
    return {
      ...createEstimandNames(
        kind,
        [label, base === 0 ? "" : baseLabel],
        `${noun} ${relation}`,
        `the ${noun} of ${formatResponse(data)} ${relation}`,
      ),
      ...value,
      group,
      comparedLabel: cells[group].phrase,
      baselineGroup: base,
      isRatio: kind !== "diff",
      takesThreshold: kind === "diff" && !isLognormal,
    };
  };
  const contrast = createLinearValue(context, subtractRows(rows[group], rows[base]));
  const means = [group, base].map((index) => createMeanValue(context, rows[index]));
  const noun = getMeanNoun(data);
  const response = data.columns.get(data.model.formula.variables[RESPONSE_INDEX].label);
  // A ratio of means that may be negative, or that lie on a latent scale, means nothing.
  const hasRatio =
    family.meanName === "p" || (family.link === "identity" && response?.type === "numeric" && response.min >= 0);
  const ratio = isMultiplicative(data)
    ? exponentiateValue(contrast)
    : hasRatio
      ? mapValues(means, (a, b) => a / b)
      : undefined;
  const comparisons = {
    diff: createComparison(
      "diff",
      isLognormal ? "mean of the logarithm" : noun,
      family.meanName === "mu" ? contrast : mapValues(means, (a, b) => a - b),
    ),
    ratio: ratio && createComparison("ratio", noun, { ...ratio, moments: family.link === "identity" ? 0 : undefined }),
    oddsRatio: family.link.endsWith("logit")
      ? createComparison("oddsRatio", data.categories ? "odds for a higher level" : "odds", exponentiateValue(contrast))
      : undefined,
  };
  comparisons.diff.companion = comparisons.oddsRatio?.name;
  return comparisons;
}

/** The first of `cells` is the baseline. */
export function listMarginalMeans(context: RegressionContext, cells: Cell[], allPairs: boolean): MarginalMeans {
  const { data } = context;
  const isLognormal = data.model.family === "lognormal";
  const rows = cells.map(({ setting }) => encodeSetting(data, data.fixedColumns, setting));
  const estimands: Estimand[] = [];
  const means = cells.map(({ label, phrase }, group) => {
    const where = label === "" ? "" : ` in ${phrase}`;
    const createMean = (kind: string, noun: string, value: EstimandValue): Estimand => ({
      ...createEstimandNames(kind, [label], noun, `the ${noun} of ${formatResponse(data)}${where}`),
      ...value,
      group,
    });
    if (isLognormal) estimands.push(createMean("mu", "mean of the logarithm", createLinearValue(context, rows[group])));
    const kind = isLognormal ? "geometricMean" : FAMILIES[data.model.family].meanName;
    const mean = {
      ...createMean(kind, getMeanNoun(data), createMeanValue(context, rows[group])),
      takesThreshold: cells.length === 1,
    };
    estimands.push(mean, ...listCategoryProbabilities(context, rows[group], label, where));
    return mean;
  });
  const comparisons = listPairs(cells.length, allPairs).map(([group, base]) =>
    compareCells(context, cells, rows, group, base),
  );
  const compared = comparisons.flatMap((pair) => Object.values(pair).filter((estimand) => estimand !== undefined));
  return { estimands: [...estimands, ...compared], means, comparisons };
}

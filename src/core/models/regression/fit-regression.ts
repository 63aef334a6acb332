import { InputError } from "../../errors";
import type { VariableLevels } from "../../formula/coding";
import { formatTermLabel } from "../../formula/formula";
import type { ReadDiagnostics } from "../../io/csv/read-table";
import type { ModelSampler } from "../../samplers/sample-run";
import type { ComparisonSpec } from "../../spec/analysis-spec";
import { findNameIndex, formatList, quoteText } from "../../text/text";
import type { Estimand } from "../estimand";
import type { FittedModel, Model } from "../fitted-model";
import { createRegressionLikelihood } from "../log-likelihood/regression-rows";
import { applyBaseline, recodeCoefficients } from "./baseline";
import { chooseSampler, type SamplerSummary } from "./choose-sampler";
import { describeRegression } from "./describe-regression";
import { createDrawLayout } from "./draw-layout";
import { checkFamily } from "./family-checks/check-family";
import { checkSeparation } from "./family-checks/separation";
import { mapValues, type RegressionContext } from "./linear-estimand";
import { isMultiplicative, listMarginalMeans } from "./marginal-means";
import { listCoefficients, listFamilyParameters, listRandomTermSpreads, listUnitEffects } from "./parameters";
import { listPredictions } from "./predictions";
import { listCells } from "./reference-grid";
import type { RegressionFit } from "./regression-fit";
import type { RegressionData } from "./regression-data";
import { checkResiduals, hasNormalResiduals } from "./residual-checks";
import { listSlopeAxes, listSlopes } from "./slopes";
import { listVarianceShares } from "./variance-shares";

export interface PreparedRegression {
  kind: "regression";
  data: RegressionData;
  /** Kept, so that a page or a thread that does not sample need not set up the sampler. */
  sampler: SamplerSummary;
  table: ReadDiagnostics;
}

/** The variables that `by` names, or else those of the first term. */
function selectFocusVariables({ model: { formula }, levels }: RegressionData, by: string[] = []): number[] {
  if (by.length === 0) {
    // Variables are numbered as written, whereas terms are sorted by size.
    const firstVariable = Math.min(...formula.terms.flat());
    return formula.terms.find((term) => term.includes(firstVariable)) ?? [];
  }
  const candidates = [...new Set(formula.terms.flat())].sort((a, b) => Number(!levels[a]) - Number(!levels[b]));
  const selected = by.map((name) => {
    const [byLabel, byText] = (["label", "text"] as const).map((key) =>
      findNameIndex(
        candidates.map((index) => formula.variables[index][key]),
        name,
      ),
    );
    const index = candidates[byLabel] ?? candidates[byText];
    if (index === undefined) {
      const terms =
        formula.terms.length > 0
          ? `Its terms are ${formatList(
              formula.terms.map((term) => formatTermLabel(formula, term)),
              20,
            )}.`
          : "";
      throw new InputError(
        `${quoteText(name)} is to be compared, but it is not among the formula's fixed terms. Add it to them. ${terms}`.trim(),
      );
    }
    if (levels[index]) return index;
    const { label, text } = formula.variables[index];
    throw new InputError(
      `${label} is numeric in the formula, so it has a slope and no groups. To compare its values, write factor(${text.replace(/^I\((.*)\)$/s, "$1")}).`,
    );
  });
  return [...new Set(selected)];
}

/** The sampler's columns are the parameters under each factor's first level. */
function listParameters(
  context: RegressionContext,
  levels: VariableLevels,
): { coefficients: Estimand[]; others: Estimand[] } {
  const recoded = recodeCoefficients(context.data, levels);
  return {
    coefficients: listCoefficients(context, recoded),
    others: [...listFamilyParameters(context, recoded), ...listRandomTermSpreads(context)],
  };
}

function selectFocus({ data, marginalMeans, slopes }: RegressionFit): Estimand[] {
  const overall = slopes.find((slope) => slope.overall)?.overall;
  if (overall || !marginalMeans) return overall ? [overall] : [];
  const kind = isMultiplicative(data) ? "ratio" : data.categories ? "oddsRatio" : "diff";
  const { comparisons, means } = marginalMeans;
  return comparisons.length > 0 ? comparisons.map((comparison) => comparison[kind] as Estimand) : means;
}

function createRegressionFit(
  context: RegressionContext,
  coefficients: Estimand[],
  levels: VariableLevels,
  focusVariables: number[],
  comparison: ComparisonSpec,
): RegressionFit {
  const { data } = context;
  const numericFocus = focusVariables.find((index) => !levels[index]);
  const comparedFactors = focusVariables.filter((index) => levels[index]);
  const factors = numericFocus === undefined ? comparedFactors : [];
  const cells = listCells(data, levels, factors);
  return {
    ...context,
    levels,
    factors,
    cells,
    marginalMeans:
      numericFocus === undefined ? listMarginalMeans(context, cells, comparison.allPairs ?? false) : undefined,
    slopes: listSlopeAxes(data).map((axis) =>
      listSlopes(context, levels, axis, comparedFactors, axis.variables.includes(numericFocus ?? -1), coefficients),
    ),
    coefficients,
    shares: listVarianceShares(context),
    predictions: listPredictions(context, comparison.predict ?? []),
  };
}

export function buildRegressionModel({ data, sampler: summary, table }: PreparedRegression): Model {
  const context: RegressionContext = { data, layout: createDrawLayout(data) };
  const unitEffects = listUnitEffects(context);
  const sampled = listParameters(context, data.levels);
  const sampler: ModelSampler = {
    columns: [
      ...[...sampled.coefficients, ...sampled.others, ...unitEffects].map(({ name }) => ({ name })),
      ...summary.statisticNames.map((name) => ({ name, role: "sampler" as const })),
    ],
    isMarkov: !data.isExact,
    stepMilliseconds: summary.stepMilliseconds,
    hasClosedFormSteps: data.isExact,
    maxTreeDepth: summary.maxTreeDepth,
    createStep: (...parameters) => chooseSampler(data).sampler.createStep(...parameters),
  };
  /** An estimand that equals a sampler's column under another name, such as `diff[B]` and `b[g=B]`, is a copy of it. */
  const nameSource = (estimand: Estimand): Estimand =>
    typeof estimand.source === "number" && sampler.columns[estimand.source].name !== estimand.name
      ? Object.assign(estimand, { source: mapValues([{ source: estimand.source }], (value) => value).source })
      : estimand;

  function fit(comparison: ComparisonSpec): FittedModel {
    const focusVariables = selectFocusVariables(data, comparison.by ?? data.model.implied?.by);
    const levels = applyBaseline(
      data,
      focusVariables.filter((index) => data.levels[index]),
      comparison.baseline,
    );
    const { coefficients, others } = listParameters(context, levels);
    const regression = createRegressionFit(context, coefficients, levels, focusVariables, comparison);
    const { marginalMeans, slopes, shares, predictions } = regression;
    const estimands = [
      ...(marginalMeans?.estimands ?? []),
      ...slopes.flatMap((slope) => slope.estimands),
      ...predictions.flatMap(({ mean, nextValue }) => [mean, nextValue]),
      ...coefficients,
      ...others,
      shares.explained,
      ...[...shares.terms, ...shares.groupings].map(({ estimand }) => estimand),
      ...unitEffects,
    ].filter((estimand) => estimand !== undefined);
    requireDistinctNames(estimands);
    return {
      id: data.model.family,
      description: describeRegression(data, summary.description),
      isMarkov: sampler.isMarkov,
      estimands: estimands.map(nameSource),
      focus: selectFocus(regression),
      groupLocations:
        regression.cells.length > 1
          ? marginalMeans?.means.map((estimand, index) => ({ label: regression.cells[index].label, estimand }))
          : undefined,
      // The checks need the rows themselves.
      check: (_getDraws, getColumn) =>
        data.model.hasCellSummaries
          ? []
          : [
              (hasNormalResiduals(data) ? checkResiduals : checkFamily)(context, getColumn),
              checkSeparation(context, getColumn),
            ],
      observations: {
        ...data.responseStatistics,
        censoredCount: data.censoredCount || undefined,
        areRows: data.model.weights === undefined,
        table,
      },
      regression,
    };
  }
  return { sampler, fit, createRowLikelihood: (frame) => createRegressionLikelihood(context, frame) };
}

function requireDistinctNames(estimands: Estimand[]): void {
  const names = new Set<string>();
  const duplicate = estimands.find(({ name }) => names.size === names.add(name).size);
  if (!duplicate) return;
  throw new InputError(
    `Two quantities would both be named ${duplicate.name}. Rename the column or level that the name comes from.`,
  );
}

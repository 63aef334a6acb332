import { toFactor } from "../../../data/frame-operations";
import { computeBetaCdf } from "../../../families/counts";
import type { Finding } from "../../../finding";
import { evaluateVariable } from "../../../formula/evaluate-variables";
import { getVariableColumn } from "../../../formula/variable";
import { maxBy, range, sum } from "../../../math/arrays";
import { computeGammaTails } from "../../../math/special";
import { formatProbability, formatSignificant } from "../../../text/numbers";
import { createFamilyRemedy, suitsStudent } from "../../checks/choose-family";
import type { ColumnGetter } from "../draw-layout";
import { chooseRegressionFamily } from "../family-remedy";
import type { RegressionContext } from "../linear-estimand";
import {
  ALPHA,
  createCurvatureMisfit,
  createPoorFitFinding,
  createSigmaRemedy,
  MAX_SPREAD_LEVELS,
  type Misfit,
} from "../misfit";
import type { RegressionData } from "../regression-data";
import { listSlopeAxes } from "../slopes";
import { getRowDraws, type RowDraws, splitIntoBins, sumRows } from "./row-draws";
import { computeRowScores, type RowScores } from "./row-scores";

/** Smaller departures do not matter, however significant. `bias` is in logits, or in standard deviations of a row. */
const MIN_EFFECT = { bias: 0.15, dispersion: 1.3, zeroExcess: 0.2, zeroShare: 0.02, skewness: 0.5, spreadRatio: 1.5 };
/** A bin's total is near enough to normal from this variance on. */
const MIN_BIN_VARIANCE = 5;
/** In standard errors. Sample skewness has heavier tails than the normal distribution, so this is above its quantile. */
const MIN_SKEWNESS_SCORE = 3.5;
const PAIR_COUNT = 10_000;
const MIN_DRAW_COUNT = 4;

type Evidence = RowDraws & RowScores & { data: RegressionData; totalWeight: number };

const computeChiSquareTails = (value: number, degrees: number): [lower: number, upper: number] =>
  computeGammaTails(degrees / 2, value / 2);

/** Whether the response departs from its fitted mean in bins of each numeric predictor, or of the fit itself. */
function checkCalibration(evidence: Evidence): Misfit | undefined {
  const { data, family, weights, fixedPredictor, totalWeight } = evidence;
  const { formula } = data.model;
  const isLogit = family.link === "logit";
  const [scores, variances] = isLogit ? [evidence.residuals, evidence.variances] : [evidence.hermite[0], weights];
  // Overdispersion alone would inflate every bin's total.
  const dispersion = Math.max(
    1,
    1 + sum(evidence.hermite[1]) / totalWeight,
    isLogit && evidence.design.trials ? sum(evidence.pearsonSquares) / totalWeight : 1,
  );
  const variables = listSlopeAxes(data)
    .filter(({ tangent }) => !tangent)
    .map((axis) => formula.variables[axis.variables[0]]);
  const departures = [...variables, undefined].flatMap((variable) => {
    const column = variable && evaluateVariable(variable, data.sample);
    const bins = splitIntoBins(
      column?.type === "numeric" ? column.values : fixedPredictor,
      variances,
      MIN_BIN_VARIANCE,
    );
    const chiSquare = sum(bins.map((rows) => sumRows(scores, rows) ** 2 / sumRows(variances, rows)));
    const isSignificant =
      bins.length > 2 && computeChiSquareTails(chiSquare / dispersion, bins.length)[1] < ALPHA / (variables.length + 1);
    return isSignificant && chiSquare - bins.length > MIN_EFFECT.bias ** 2 * sum(variances)
      ? [{ variable, chiSquare }]
      : [];
  });
  if (departures.length === 0) return undefined;
  const subject = isLogit
    ? "The observed proportions depart from the fitted probabilities"
    : "The observed values depart from the fitted ones";
  // A predictor names the remedy, which the fitted values cannot.
  const { variable } = maxBy(departures, (departure) => (departure.variable ? departure.chiSquare : 0));
  if (variable) return createCurvatureMisfit(formula, variable, `${subject} along ${variable.label}`);
  return { problem: `${subject} in a systematic way, so an interaction or a transformation may be missing.` };
}

function checkDispersion({ family, hermite, pearsonSquares, weights, observations }: Evidence): Misfit | undefined {
  // A row of one trial has the variance that its mean implies, whatever the truth.
  const rows = range(weights.length).filter((row) => family.link === "log" || observations[row].trials > 1);
  const count = sumRows(weights, rows);
  if (count === 0) return undefined;
  const [lowerTail, upperTail] = computeChiSquareTails(count + sumRows(hermite[1], rows), count);
  const dispersion = sumRows(pearsonSquares, rows) / count;
  const isOver = upperTail < 0.8 * ALPHA && dispersion > MIN_EFFECT.dispersion;
  if (!isOver && !(lowerTail < 0.2 * ALPHA && dispersion < 1 / MIN_EFFECT.dispersion)) return undefined;
  const factor = formatSignificant(Math.sqrt(isOver ? dispersion : 1 / dispersion), 2);
  const problem = `The counts are ${isOver ? "over" : "under"}dispersed: their variance is ${formatSignificant(dispersion, 2)} times the ${family.label} model's, so intervals are about ${factor} times too ${isOver ? "narrow" : "wide"}.`;
  if (!isOver) return { problem };
  if (family.id === "poisson") return { problem, remedy: createFamilyRemedy("negbinomial") };
  return { problem: `${problem} Add a missing term, or a random intercept for a column that identifies each row.` };
}

function checkZeros({
  family,
  observations,
  weights,
  zeroProbabilities,
  zeroVariances,
  totalWeight,
}: Evidence): Misfit | undefined {
  const observed = sumRows(
    weights,
    range(weights.length).filter((row) => observations[row].response === 0),
  );
  const expected = sum(zeroProbabilities);
  if (!(observed - expected > Math.max(MIN_EFFECT.zeroExcess * expected, MIN_EFFECT.zeroShare * totalWeight)))
    return undefined;
  // The upper tail of the binomial distribution that has the same mean and variance.
  const probability = Math.max(1 - sum(zeroVariances) / expected || 0, 1e-9);
  const trialCount = Math.max(expected / probability, observed);
  if (!(computeBetaCdf(observed, trialCount - observed + 1, probability, 1 - probability) < ALPHA)) return undefined;
  const problem = `There are too many zeros: ${formatProbability(observed / totalWeight)} of the counts, where the model expects ${formatProbability(expected / totalWeight)}.`;
  if (family.id === "poisson") return { problem, remedy: createFamilyRemedy("negbinomial") };
  return { problem: `${problem} Analyse whether a count is zero with the Bernoulli model, and its size separately.` };
}

function checkSkewness({ family, design, draws, hermite, totalWeight }: Evidence): Misfit | undefined {
  const skewness = sum(hermite[2]) / totalWeight;
  if (!(Math.abs(skewness) > Math.max(MIN_EFFECT.skewness, MIN_SKEWNESS_SCORE * Math.sqrt(6 / totalWeight))))
    return undefined;
  // Outliers on one side are what the Student-t model resists. Only a skewed bulk moves its center.
  if (family.id === "student" && suitsStudent([design.response.map((value, row) => value - draws[0].predictor[row])]))
    return undefined;
  return {
    problem: `The residuals${family.id === "lognormal" ? " of the logarithms" : ""} are skewed to the ${skewness > 0 ? "right" : "left"}.`,
    suggestedFamilies: [skewness > 0 ? "lognormal" : "normal"],
  };
}

/** Whether the quantile residuals' variance differs among a factor's levels. */
function checkSpread({ data, family, hermite, weights, totalWeight }: Evidence): Misfit | undefined {
  const { formula, sigmaBy } = data.model;
  const factors = formula.variables.filter(
    (_, index) => formula.terms.flat().includes(index) && (data.levels[index]?.length ?? Infinity) <= MAX_SPREAD_LEVELS,
  );
  const pooledVariance = 1 + sum(hermite[1]) / totalWeight;
  for (const variable of factors) {
    const { levels, codes } = toFactor(evaluateVariable(variable, data.sample));
    const groups = levels.flatMap((level, code) => {
      const rows = range(codes.length).filter((row) => codes[row] === code);
      const count = sumRows(weights, rows);
      return count > 1 ? [{ level, count, variance: (1 + sumRows(hermite[1], rows) / count) / pooledVariance }] : [];
    });
    // Wilson and Hilferty's cube root makes each variance near normal.
    const chiSquare = sum(
      groups.map(({ count, variance }) => 4.5 * count * (Math.cbrt(variance) - 1 + 2 / (9 * count)) ** 2),
    );
    if (groups.length < 2 || !(computeChiSquareTails(chiSquare, groups.length - 1)[1] < ALPHA / factors.length))
      continue;
    const [widest, narrowest] = [1, -1].map((sign) => maxBy(groups, ({ variance }) => sign * variance));
    const minRatio = family.isDiscrete ? MIN_EFFECT.spreadRatio : MIN_EFFECT.spreadRatio ** 2;
    if (!(widest.variance > minRatio * narrowest.variance)) continue;
    const problem = `The spread depends on ${variable.label}: it is widest in ${widest.level} and narrowest in ${narrowest.level}.`;
    if (family.isDiscrete) return { problem: `${problem} One odds ratio therefore does not hold at every cutpoint.` };
    const name = sigmaBy === undefined ? getVariableColumn(variable) : undefined;
    return { problem, remedy: name === undefined ? undefined : createSigmaRemedy(data.model, name) };
  }
  return undefined;
}

/** The `poor-fit` finding of a model whose residuals are not normal, or are censored. */
export function checkFamily(context: RegressionContext, getColumn: ColumnGetter): Finding | undefined {
  const rowDraws = getRowDraws(context, getColumn, PAIR_COUNT, MIN_DRAW_COUNT);
  const evidence = {
    ...rowDraws,
    ...computeRowScores(rowDraws),
    data: context.data,
    totalWeight: sum(rowDraws.weights),
  };
  const { id, isDiscrete } = rowDraws.family;
  const countChecks = id === "ordinal" ? [checkSpread] : id === "bernoulli" ? [] : [checkDispersion, checkZeros];
  const checks = isDiscrete ? [checkCalibration, ...countChecks] : [checkSkewness, checkCalibration, checkSpread];
  const { data } = context;
  return createPoorFitFinding(
    checks.map((check) => check(evidence)),
    () => (isDiscrete ? undefined : chooseRegressionFamily(data, data.sample, rowDraws.fixedPredictor)),
  );
}

import { FAMILIES } from "../../families/families";
import type { FamilyId } from "../../families/family";
import type { Remedy } from "../../finding";
import { concatenate, extent, maxBy, sum } from "../../math/arrays";
import { computeSortedMad, computeSortedMedian, computeSortedQuantile } from "../../math/order-statistics";
import {
  type Cells,
  scoreLognormal,
  scoreNegativeBinomial,
  scoreNormal,
  scoreOrdinal,
  scorePoisson,
  scoreStudent,
} from "./family-scores";

/** A model that fits better than the current one. */
export interface FamilyRemedy extends Remedy {
  family: FamilyId;
  /** A sentence that says why. */
  reason: string;
}

export interface FamilyChoice extends Cells {
  current: FamilyId;
  /** Of all values, which `values` may be a selection of. */
  range: [min: number, max: number];
  /** Whether the request could be fitted with `family`, and would pass that family's own check as far as is known. */
  isAvailable(family: FamilyId): boolean;
  /** Whether any other family is better, since the current one's likelihood is unbounded. */
  isDegenerate?: boolean;
}

const REASONS: Partial<Record<FamilyId, string>> = {
  bernoulli: "The values are all 0 or 1, which the Bernoulli model is for.",
  poisson: "The values are counts, and the Poisson model fits them better.",
  negbinomial:
    "The values are counts that vary more than Poisson counts do, which the negative binomial model allows for.",
  ordinal: "The values are a few ordered levels, such as ratings, and the ordinal model fits them better.",
  lognormal: "The values are all positive, and the log-normal model fits them better.",
  student: "The Student-t model is not pulled by such values.",
  normal: "The normal model fits these values better.",
};

/** Whole numbers within these bounds may be ratings. */
const RATING_RANGE = [-5, 10];
/** From this share of equal values on, the Student-t model's scale collapses onto them. */
const MAX_TIED_SHARE = 0.25;
/** Octile skewness is 0.37 for exponential data. Its standard error for normal data is about 1.15/√n. */
const MAX_OCTILE_SKEWNESS = { floor: 0.2, timesRootCount: 2.3 };
/** Where the two fit alike, the normal model keeps the data's units. */
const LOGNORMAL_HANDICAP = 1;
const MAX_SCORED_VALUES = 4000;

export function createFamilyRemedy(family: FamilyId): FamilyRemedy {
  return {
    family,
    reason: REASONS[family] as string,
    label: `Use the ${FAMILIES[family].label} model`,
    // Decisions name quantities that the other model may not have, or has on another scale.
    change: { model: family, decisions: undefined },
  };
}

/** Student-t estimates the center of a symmetric bulk. On skewed or tied values that is neither mean nor median. */
export function suitsStudent(cells: Float64Array[]): boolean {
  const standardized = cells.map((values) => {
    const sorted = values.toSorted();
    const [median, mad] = [computeSortedMedian(sorted), computeSortedMad(sorted)];
    return sorted.map((value) => (value - median) / mad);
  });
  const pooled = concatenate(standardized).sort();
  const tiedCount = sum(standardized.map((values) => Math.max(0, values.filter((value) => value === 0).length - 1)));
  if (!pooled.every(Number.isFinite) || tiedCount >= MAX_TIED_SHARE * pooled.length) return false;
  const [low, high] = [1 / 8, 7 / 8].map((p) => computeSortedQuantile(pooled, p));
  const limit = Math.max(MAX_OCTILE_SKEWNESS.floor, MAX_OCTILE_SKEWNESS.timesRootCount / Math.sqrt(pooled.length));
  return Math.abs(high + low) < limit * (high - low);
}

/** Evenly spaced order statistics with both extremes, so that the choice does not depend on the order of the rows. */
function thinCells(cells: Float64Array[]): Float64Array[] {
  const share = MAX_SCORED_VALUES / sum(cells.map(({ length }) => length));
  return cells.map((values) => {
    const [sorted, length] = [values.toSorted(), Math.max(20, Math.ceil(share * values.length))];
    if (length >= values.length) return sorted;
    return Float64Array.from(
      { length },
      (_, index) => sorted[Math.round((index * (values.length - 1)) / (length - 1))],
    );
  });
}

/** The family that suits the kind of the values and fits them best, if that is better than the current one. */
export function chooseFamily(choice: FamilyChoice): FamilyRemedy | undefined {
  const { current, range, isAvailable, isDegenerate } = choice;
  const cells = { ...choice, values: thinCells(choice.values.filter(({ length }) => length > 0)) };
  const values = concatenate(cells.values);
  const [min, max] = extent([...range, ...extent(values)]);
  const areWhole = [min, max].every(Number.isInteger) && values.every(Number.isInteger);
  const levelCount = new Set(values).size;
  if (areWhole && min === 0 && max === 1)
    return current !== "bernoulli" && isAvailable("bernoulli") ? createFamilyRemedy("bernoulli") : undefined;

  const areCounts = areWhole && min >= 0;
  const areRatings = areWhole && min >= RATING_RANGE[0] && max <= RATING_RANGE[1];
  const scorers: [family: FamilyId, suitsValues: boolean, score: () => number][] = [
    ["normal", true, () => scoreNormal(cells)],
    // On a few whole numbers, a narrow density is no longer comparable with a probability.
    ["lognormal", min > 0 && !areRatings, () => scoreLognormal(cells) - LOGNORMAL_HANDICAP],
    ["student", !areRatings && suitsStudent(cells.values), () => scoreStudent(cells)],
    ["poisson", areCounts, () => scorePoisson(cells)],
    ["negbinomial", areCounts, () => scoreNegativeBinomial(cells)],
    ["ordinal", areRatings, () => scoreOrdinal(cells, levelCount)],
  ];
  const scores = scorers.flatMap(([family, suitsValues, computeScore]) => {
    const isCandidate = family === current ? !isDegenerate : suitsValues && isAvailable(family);
    const score = isCandidate ? computeScore() : NaN;
    return Number.isFinite(score) ? [{ family, score }] : [];
  });
  // A density overstates the probability of a few whole numbers, so it yields to any model of probabilities.
  const discrete = areRatings ? scores.filter(({ family }) => FAMILIES[family].isDiscrete && family !== current) : [];
  const candidates = discrete.length > 0 && !FAMILIES[current].isDiscrete ? discrete : scores;
  const best = candidates.length > 0 ? maxBy(candidates, ({ score }) => score).family : current;
  return best === current ? undefined : createFamilyRemedy(best);
}

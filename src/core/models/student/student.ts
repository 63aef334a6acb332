import { mixture } from "../../distributions/mixture";
import { studentT } from "../../distributions/student-t";
import { range } from "../../math/arrays";
import { computeSortedMad, computeSortedMedian, computeSortedQuantile } from "../../math/order-statistics";
import { isRoundingError } from "../../math/rounding";
import { sortFiniteValues } from "../../math/sort";
import { createStudentSampler } from "./student-chain";
import type { StudentGroup } from "./student-target";
import { formatInteger, formatCount } from "../../text/text";
import { poolStatistics, computeSampleSd, type Statistics } from "../../data/statistics";
import type { Group } from "../groups/group-data";
import type { GroupModel } from "../groups/group-model";

/** How far the prior reaches beyond the data's own scale, in both directions (Kruschke 2013). */
const REACH = 1000;
/** σ has collapsed onto a tie when the other values typically lie this many times further from it. */
const COLLAPSE = 10;

/** σ's lower bound follows the mad, not the sd, so that one gross outlier cannot push it up. */
function estimateRobustScale({ sample }: Group, all: Statistics): { origin: number; unit: number } {
  const sorted = sortFiniteValues(sample?.values as Float64Array);
  const [origin, mad] = [computeSortedMedian(sorted), computeSortedMad(sorted)];
  return { origin, unit: isRoundingError(mad, Math.abs(origin)) ? computeSampleSd(all) : mad };
}

function createStudentGroup(group: Group, all: Statistics): StudentGroup {
  const { origin, unit } = estimateRobustScale(group, all);
  const far = (REACH * computeSampleSd(all)) / unit;
  const values = (group.sample?.values as Float64Array).map((value) => (value - origin) / unit);
  return {
    values,
    weight: group.weight ?? 1,
    origin,
    unit,
    muCentre: (all.mean - origin) / unit,
    muSd: far,
    sigmaBounds: [1 / REACH, far],
  };
}

export const student: GroupModel = {
  label: "Student-t",
  needs: { retainValues: true },
  isRobust: true,
  location: "mu",
  headline: "mu",
  describePrior: () =>
    "wide priors scaled to the data (μ ~ N(ȳ, (1000 s)²), σ uniform from a thousandth of the mad to 1000 s, ν − 1 exponential with mean 29)",
  describeSampler: () => "a Metropolis–Hastings sampler with slice updates, tuned before the first stored draw",
  validateGroup({ n, sumSquaredDeviations: squares }) {
    if (n < 2) return `has only ${formatCount(n, "value")}, and the Student-t model needs at least 2. Add values.`;
    return squares > 0
      ? undefined
      : "has no spread: all its values are equal, so σ would collapse to 0. Record more digits.";
  },

  fit(groups) {
    const all = poolStatistics(groups);
    let prepared: StudentGroup[] | undefined;
    return {
      groups: groups.map(() => [
        { name: "mu", symbol: "μ", meaning: "centre" },
        { name: "sigma", symbol: "σ", meaning: "scale" },
      ]),
      shared: [{ name: "nu", symbol: "ν", meaning: "degrees of freedom" }],
      markov: true,
      sampler: (random) =>
        createStudentSampler((prepared ??= groups.map((group) => createStudentGroup(group, all))), random),
    };
  },

  getPredictive(_group, _parameters, draws) {
    const [mus, sigmas, degrees] = ["mu", "sigma", "nu"].map(draws);
    const size = Math.min(mus.length, 24);
    const indices = range(size).map((index) => Math.floor((index * mus.length) / size));
    return mixture(
      indices.map((drawIndex) => ({
        weight: 1 / size,
        distribution: studentT(degrees[drawIndex], mus[drawIndex], sigmas[drawIndex]),
      })),
    );
  },

  /** When over half the values tie, the likelihood grows without bound as σ falls, and only the prior stops it. */
  checkFit(group, _alarm, draws) {
    const sorted = sortFiniteValues(group.sample?.values as Float64Array);
    const { value, ties } = findMostFrequentValue(sorted);
    if (ties < Math.max(2, sorted.length / 4)) return undefined;
    const distances = sorted.filter((other) => other !== value).map((other) => Math.abs(other - value));
    const typical = computeSortedMedian(sortFiniteValues(distances));
    if (!(computeSortedQuantile(sortFiniteValues(draws("sigma")), 0.05) < typical / COLLAPSE)) return undefined;
    return {
      problem: `are so heavily tied (${formatInteger(ties)} of ${formatInteger(sorted.length)} equal ${value}) that σ has collapsed onto the tie, and the other values count as outliers`,
      consequence: "The intervals are far too narrow.",
      kind: "collapsed",
    };
  },
};

function findMostFrequentValue(sorted: Float64Array): { value: number; ties: number } {
  let found = { value: sorted[0], ties: 1 };
  for (let from = 0, i = 1; i < sorted.length; i++) {
    if (sorted[i] !== sorted[from]) from = i;
    if (i - from >= found.ties) found = { value: sorted[i], ties: i - from + 1 };
  }
  return found;
}

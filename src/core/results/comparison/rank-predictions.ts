import { maxBy, range } from "../../math/arrays";
import { normalCdf } from "../../math/special";
import { formatProbability } from "../../text/numbers";
import { formatInteger, formatList, quoteText } from "../../text/text";
import { computeTotal, formatElpd } from "../loo/loo-report";
import { alignPointwiseElpd, type ValidatedRun } from "./align-rows";

/** A run's elpd minus that of the best run. */
export interface ElpdDifference {
  elpdDiff: number;
  seDiff: number;
}

// Below these, the normal approximation to a difference is unreliable (Sivula, Magnusson and Vehtari 2020).
const MIN_DIFFERENCE = 4;
const MIN_OBSERVATION_COUNT = 100;

function formatDifference(bestName: string, otherName: string, { elpdDiff, seDiff }: ElpdDifference): string {
  const gap = Math.abs(elpdDiff);
  const figures = `${formatElpd(gap)} in elpd, with a standard error of ${formatElpd(seDiff)}`;
  if (gap === 0) return `${bestName} and ${otherName} predict equally well: their elpd is the same.`;
  if (gap >= MIN_DIFFERENCE && gap >= 2 * seDiff) {
    return `${bestName} predicts better than ${otherName}, by ${figures}: the probability that it is better is ${formatProbability(normalCdf(gap / seDiff))}.`;
  }
  const limit = gap < MIN_DIFFERENCE ? MIN_DIFFERENCE : "two standard errors";
  return `The difference between ${bestName} and ${otherName} is too small to tell which predicts better. The first leads by ${figures}, and a lead under ${limit} is not decisive.`;
}

/** Compares two or more runs with the one that predicts best. `notes` qualify `sentences`. */
export function rankPredictions(runs: ValidatedRun[]): {
  differences: ElpdDifference[];
  sentences: string[];
  notes: string[];
} {
  const pointwise = alignPointwiseElpd(runs);
  const weights = runs[0].loo.identity?.weights;
  const totals = pointwise.map((values) => computeTotal(values, weights));
  const bestIndex = maxBy(range(runs.length), (index) => totals[index].total);
  const differences = pointwise.map((values): ElpdDifference => {
    const { total, se } = computeTotal(
      values.map((value, row) => value - pointwise[bestIndex][row]),
      weights,
    );
    return { elpdDiff: total, seDiff: se };
  });
  const names = runs.map(({ name }) => quoteText(name));
  const sentences = range(runs.length)
    .filter((index) => index !== bestIndex)
    .sort((a, b) => differences[b].elpdDiff - differences[a].elpdDiff)
    .map((index) => formatDifference(names[bestIndex], names[index], differences[index]));

  const unreliableNames = names.filter((_, index) => {
    const { paretoK, paretoThreshold } = runs[index].loo;
    return paretoK.some((k) => k > paretoThreshold);
  });
  if (unreliableNames.length > 0)
    sentences.push(`Take this with care: Pareto k is too high for some rows of ${formatList(unreliableNames)}.`);
  const { n } = totals[0];
  const notes = [
    n < MIN_OBSERVATION_COUNT &&
      `With fewer than ${MIN_OBSERVATION_COUNT} observations, the standard error of a difference tends to be too small.`,
    runs.some(({ loo }) => loo.names) &&
      `A file of draws does not hold its data, so the runs are taken to predict the same ${formatInteger(n)} observations, on the same scale.`,
  ];
  return { differences, sentences, notes: notes.filter((note) => note !== false) };
}

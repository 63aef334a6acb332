import { type Choice, InputError } from "../../errors";
import { translateLocations } from "../../io/formats/origin";
import { range, sum } from "../../math/arrays";
import type { RowIdentity } from "../../models/log-likelihood/row-likelihood";
import { formatExact } from "../../text/numbers";
import { formatCount, formatList, quoteText } from "../../text/text";
import { formatRowLabel, type PointwiseLoo } from "../loo/pointwise-loo";

// Predictions can be compared only if they are of the same observations, and on the same scale.

export interface ValidatedRun {
  name: string;
  loo: PointwiseLoo;
  /** Equal for runs that were fitted to the same table. */
  tableId?: string;
}

export const WITHOUT_LOO: Choice = { label: "Compare only the quantities", change: { loo: false } };

/** The lines that every run uses, as inclusive ranges. Undefined unless all are of one table and some use more. */
export function findCommonLines(
  runs: { tableId?: string; lines: Float64Array }[],
): { ranges: [number, number][]; lineCount: number } | undefined {
  if (runs.some(({ tableId }) => tableId === undefined || tableId !== runs[0].tableId)) return undefined;
  const useCounts = new Map<number, number>();
  for (const { lines } of runs) for (const line of new Set(lines)) useCounts.set(line, (useCounts.get(line) ?? 0) + 1);
  const ranges: [number, number][] = [];
  let [lineCount, isRangeOpen] = [0, false];
  for (const line of Float64Array.from(useCounts.keys()).sort()) {
    const isCommon = useCounts.get(line) === runs.length;
    if (isCommon && isRangeOpen) ranges[ranges.length - 1][1] = line;
    else if (isCommon) ranges.push([line, line]);
    [lineCount, isRangeOpen] = [lineCount + Number(isCommon), isCommon];
  }
  return lineCount > 0 && lineCount < useCounts.size ? { ranges, lineCount } : undefined;
}

function createRefusal(problem: string, choices: Choice[] = []): InputError {
  return new InputError(problem, [...choices, WITHOUT_LOO]);
}

function countObservations({ elpd, identity }: PointwiseLoo): number {
  return identity?.weights ? sum(identity.weights) : elpd.length;
}

function requireSameLines(models: (ValidatedRun & { lines: Float64Array })[]): void {
  const common = findCommonLines(models);
  if (!common) return;
  const lineSets = models.map(({ lines }) => new Set(lines));
  const partialIndex = lineSets.findIndex((set) => models.some(({ lines }) => lines.some((line) => !set.has(line))));
  const absentLines = [...new Set(models.flatMap(({ lines }) => [...lines]))]
    .filter((line) => !lineSets[partialIndex].has(line))
    .sort((a, b) => a - b);
  const lineList = `${absentLines.length === 1 ? "line" : "lines"} ${formatList(absentLines.map(String))}`;
  throw createRefusal(
    `The runs were fitted to different rows, so their predictions cannot be compared: ${quoteText(models[partialIndex].name)} leaves out ` +
      `${translateLocations(lineList, models[0].loo.origin)}, because of a missing value or a filter. Refit them on the common rows.`,
    [{ label: `Refit on the ${formatCount(common.lineCount, "common row")}`, change: { commonRows: true } }],
  );
}

function requireSameResponses(first: ValidatedRun, other: ValidatedRun): void {
  const [a, b] = [first, other].map(({ loo }) => loo.identity as RowIdentity);
  const [firstName, otherName] = [first, other].map(({ name }) => quoteText(name));
  const rows = range(a.responses.length);
  const unequalRow = rows.find(
    (row) =>
      Math.abs(a.responses[row] - b.responses[row]) > 1e-12 * Math.abs(a.responses[row]) ||
      (a.weights?.[row] ?? 1) !== (b.weights?.[row] ?? 1),
  );
  if (unequalRow !== undefined) {
    const [firstValue, otherValue] = [a, b].map(
      ({ responses, weights }) =>
        formatExact(responses[unequalRow]) + (weights ? ` with a weight of ${weights[unequalRow]}` : ""),
    );
    throw createRefusal(
      `The runs predict different observations, so their predictions cannot be compared: ${formatRowLabel(first.loo, unequalRow)} is ${firstValue} in ${firstName}, ` +
        `and the same row is ${otherValue} in ${otherName}. Use the same rows and response; for a logarithm, use the lognormal model.`,
    );
  }
  if (a.isDiscrete !== b.isDiscrete) {
    const [densityName, massName] = a.isDiscrete ? [otherName, firstName] : [firstName, otherName];
    throw createRefusal(
      `${densityName} gives each row a density and ${massName} a probability mass, so their predictions cannot be compared. Use continuous models for both, or discrete ones.`,
    );
  }
  const censoredRow = rows.find((row) => (a.censoring?.[row] ?? 0) !== (b.censoring?.[row] ?? 0));
  if (censoredRow === undefined) return;
  throw createRefusal(
    `${firstName} and ${otherName} censor ${formatRowLabel(first.loo, censoredRow)} differently. A censored row has a probability mass and an observed one a density, so their predictions cannot be compared. Censor the same rows in both.`,
  );
}

/** The pointwise elpd of `other` in the order of `first`, where both files label their observations. */
function alignByLabel(first: ValidatedRun, other: ValidatedRun): Float64Array {
  const [firstLabels, otherLabels] = [first, other].map(({ loo: { names = [] } }) => {
    const indices = names.map((name) => name.replace(/^[^[.]*/, ""));
    return new Set(indices).size === names.length ? indices : names;
  });
  const rowByLabel = new Map(otherLabels.map((label, row) => [label, row]));
  const unmatchedRow = firstLabels.findIndex((label) => !rowByLabel.has(label));
  if (unmatchedRow < 0)
    return Float64Array.from(firstLabels, (label) => other.loo.elpd[rowByLabel.get(label) as number]);
  // Programs count from 0 or from 1, so numbers that differ are no evidence.
  if (![firstLabels, otherLabels].every((labels) => labels.some((label) => /^\[.*\p{L}/u.test(label))))
    return other.loo.elpd;
  throw createRefusal(
    `The runs were fitted to different rows, so their predictions cannot be compared: ${quoteText(first.name)} has ${formatRowLabel(first.loo, unmatchedRow)}, and ${quoteText(other.name)} does not. Fit both to the same observations.`,
  );
}

/** Each run's pointwise elpd, in one order. Throws an `InputError` unless they are of the same observations. */
export function alignPointwiseElpd(runs: ValidatedRun[]): Float64Array[] {
  const models = runs.flatMap((run) => (run.loo.identity ? { ...run, lines: run.loo.identity.lines } : []));
  requireSameLines(models);
  const [first] = runs;
  const unequal = runs.find(
    ({ loo }) => loo.elpd.length !== first.loo.elpd.length || countObservations(loo) !== countObservations(first.loo),
  );
  if (unequal) {
    const [firstSize, otherSize] = [first, unequal].map(
      ({ name, loo }) =>
        `${quoteText(name)} has ${formatCount(countObservations(loo), "observation")}${loo.identity?.weights ? ` in ${formatCount(loo.elpd.length, "row")}` : ""}`,
    );
    throw createRefusal(
      `The runs were fitted to different rows, so their predictions cannot be compared: ${firstSize}, and ${otherSize}. Fit them to the same observations.`,
    );
  }
  for (const other of models.slice(1)) requireSameResponses(models[0], other);
  const firstFile = runs.find(({ loo }) => loo.names);
  return runs.map((run) => (firstFile && run.loo.names ? alignByLabel(firstFile, run) : run.loo.elpd));
}

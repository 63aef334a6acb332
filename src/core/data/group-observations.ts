import { concatenate, sum } from "../math/arrays";
import {
  mergeSufficientStatistics,
  type SufficientStatistics,
  computeSufficientStatistics,
} from "./sufficient-statistics";

/** What a model asks of the values. */
export interface DataRequirements {
  domain?: "positive" | "count" | "binary";
  /** Whether to tally the logarithms as well. */
  logs?: boolean;
  /** Whether to hold every value. Otherwise memory does not grow with the rows. */
  retainValues?: boolean;
}

/** One group's values, or one chunk's share of them. */
export interface GroupObservations {
  tally: SufficientStatistics;
  logs?: SufficientStatistics;
  /** In row order: every value, or an even selection for the plots. */
  values: Float64Array;
  lines: Float64Array;
}

/** How many values are held for the plots. */
export const PLOTTED_VALUES = 4000;

const DOMAINS: Record<NonNullable<DataRequirements["domain"]>, { isValid(value: number): boolean; rule: string }> = {
  positive: { isValid: (value) => value > 0, rule: "The log-normal model needs positive values, above zero." },
  count: {
    isValid: (value) => value >= 0 && Number.isInteger(value),
    rule: "The Poisson model needs counts: whole numbers, 0 or more.",
  },
  binary: {
    isValid: (value) => value === 0 || value === 1,
    rule: "The Bernoulli model needs 0 or 1, or true or false.",
  },
};

/** The first value that the model cannot have. */
export function findFirstInvalidValue(
  values: Float64Array,
  { domain }: DataRequirements,
): { index: number; problem: string } | undefined {
  const index = domain ? values.findIndex((value) => !DOMAINS[domain].isValid(value)) : -1;
  if (!domain || index < 0) return undefined;
  return {
    index,
    problem: `the value is ${values[index]}. ${DOMAINS[domain].rule} Correct it, or choose another model.`,
  };
}

/** The `index`-th of `size` indices spread over `total`. They are jittered, so as not to beat with periodic rows. */
function getSpreadIndex(index: number, size: number, total: number): number {
  return size >= total ? index : Math.floor(((index + ((index * 0.6180339887) % 1)) * total) / size);
}

export function createGroupObservations(
  values: Float64Array,
  lines: ArrayLike<number>,
  needs: DataRequirements,
  quota: number,
): GroupObservations {
  const size = needs.retainValues ? values.length : Math.min(values.length, quota);
  const sample: GroupObservations = {
    tally: computeSufficientStatistics(values, lines),
    values: new Float64Array(size),
    lines: new Float64Array(size),
  };
  for (let i = 0; i < size; i++) {
    const index = getSpreadIndex(i, size, values.length);
    sample.values[i] = values[index];
    sample.lines[i] = lines[index];
  }
  if (needs.logs) sample.logs = computeSufficientStatistics(values.map(Math.log), lines);
  return sample;
}

export function shiftLines(sample: GroupObservations, by: number): GroupObservations {
  for (const tally of sample.logs ? [sample.tally, sample.logs] : [sample.tally]) {
    for (const point of [...tally.lowest, ...tally.highest]) point.line += by;
  }
  return { ...sample, lines: sample.lines.map((line) => line + by) };
}

/** Joins a group's parts, in row order. */
export function mergeGroupObservations(parts: GroupObservations[]): GroupObservations {
  const tally = parts.map((part) => part.tally).reduce(mergeSufficientStatistics);
  const logs = parts[0].logs && parts.flatMap((part) => part.logs ?? []).reduce(mergeSufficientStatistics);
  const heldCount = sum(parts.map((part) => part.values.length));
  if (heldCount === tally.n) {
    return {
      tally,
      logs,
      values: concatenate(parts.map((part) => part.values)),
      lines: concatenate(parts.map((part) => part.lines)),
    };
  }
  // Parts were thinned by different factors, so the selection is made again, evenly over all rows.
  const size = Math.min(heldCount, PLOTTED_VALUES);
  const joined = { tally, logs, values: new Float64Array(size), lines: new Float64Array(size) };
  for (let i = 0, part = 0, before = 0; i < size; i++) {
    const row = getSpreadIndex(i, size, tally.n);
    while (row >= before + parts[part].tally.n) before += parts[part++].tally.n;
    const index = Math.floor(((row - before) * parts[part].values.length) / parts[part].tally.n);
    joined.values[i] = parts[part].values[index];
    joined.lines[i] = parts[part].lines[index];
  }
  return joined;
}

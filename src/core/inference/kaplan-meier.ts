import { range, sum } from "../math/arrays";

/** A step function: `survival[i]` is P(T > t) from `times[i]` up to the next time. It is 1 before the first. */
export interface SurvivalSteps {
  times: number[];
  survival: number[];
}

export interface CensoredValue {
  value: number;
  /** -1 if `value` is an upper bound, 1 if it is a lower bound, otherwise 0. */
  censoring: number;
  weight: number;
}

const MAX_ITERATION_COUNT = 2000;
const TOLERANCE = 1e-10;

/**
 * The Kaplan–Meier estimate. Left-censored values are shared among the earlier times until the estimate is
 * self-consistent (Turnbull 1974). At a tie, an upper bound precedes an exact value, and a lower bound follows it.
 */
export function estimateSurvival(values: CensoredValue[]): SurvivalSteps {
  const points: CensoredValue[] = [];
  for (const point of values.toSorted((a, b) => a.value - b.value || a.censoring - b.censoring)) {
    const last = points.at(-1);
    if (last?.value === point.value && last.censoring === point.censoring) last.weight += point.weight;
    else points.push({ ...point });
  }
  // An upper bound has mass of its own only if no exact value lies between it and the previous lower bound.
  const hasMass = points.map(
    ({ censoring }, i) => censoring === 0 || (censoring < 0 && (i === 0 || points[i - 1].censoring > 0)),
  );
  const totalWeight = sum(points.map(({ weight }) => weight));
  const survival = points.map((_, i) => 1 - (i + 1) / (points.length + 1));
  const eventCounts = points.map(() => 0);
  for (let iteration = 0, change = Infinity; iteration < MAX_ITERATION_COUNT && change > TOLERANCE; iteration++) {
    let leftCensoredRate = 0;
    for (let i = points.length - 1; i >= 0; i--) {
      const { censoring, weight } = points[i];
      if (censoring < 0) leftCensoredRate += weight / (1 - survival[i]);
      const mass = hasMass[i] ? (survival[i - 1] ?? 1) - survival[i] : 0;
      eventCounts[i] = (censoring === 0 ? weight : 0) + mass * leftCensoredRate;
    }
    let riskCount = sum(eventCounts) + sum(points.map(({ censoring, weight }) => (censoring > 0 ? weight : 0)));
    change = 0;
    points.forEach(({ censoring, weight }, i) => {
      const hazard = riskCount > TOLERANCE * totalWeight ? Math.min(eventCounts[i] / riskCount, 1) : 0;
      const value = (survival[i - 1] ?? 1) * (1 - hazard);
      change = Math.max(change, Math.abs(value - survival[i]));
      survival[i] = value;
      riskCount -= censoring > 0 ? weight : eventCounts[i];
    });
  }
  const steps = range(points.length).filter((i) => hasMass[i] || i === points.length - 1);
  return { times: steps.map((i) => points[i].value), survival: steps.map((i) => survival[i]) };
}

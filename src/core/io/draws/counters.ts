import { getChainDraws, type Quantity } from "../../draws/draws";
import { formatList } from "../../text/text";
import type { Assembled } from "./format";

/** A stationary chain makes this many moves, all upward, with probability 1/12!. */
const MIN_COUNTER_STEPS = 11;
/** An unconverged chain can climb for a while, so irregular real values, such as elapsed time, need more steps. */
const MIN_CLOCK_STEPS = 99;

/** Whether `values` never decrease, and rise too often for a parameter. Undefined if they are too few to tell. */
export function isCounter(values: Float64Array): boolean | undefined {
  let stepCount = 0;
  for (let row = 1; row < values.length; row++) {
    if (!(values[row] >= values[row - 1])) return false;
    if (values[row] > values[row - 1]) stepCount++;
  }
  if (values.length <= MIN_COUNTER_STEPS) return undefined;
  if (stepCount < MIN_COUNTER_STEPS) return false;
  return stepCount >= MIN_CLOCK_STEPS || values.every(Number.isInteger) || isEvenlySpaced(values);
}

function isEvenlySpaced(values: Float64Array): boolean {
  const step = values[1] - values[0];
  return values.every((value, row) => row === 0 || Math.abs(value - values[row - 1] - step) <= 1e-6 * step);
}

/** Gives the role "sampler" to each quantity that only counts upward, unless no other quantity would remain. */
export function markCounters({ draws, findings }: Assembled): Assembled {
  const candidates = draws.quantities.filter(({ role }) => role !== "sampler");
  const countsUpward = (quantity: Quantity): boolean => {
    let isConfirmed = false;
    for (const chain of draws.chains) {
      const result = isCounter(getChainDraws(chain, quantity));
      if (result === false) return false;
      isConfirmed ||= result === true;
    }
    return isConfirmed;
  };
  const counters = new Set(candidates.filter((quantity) => quantity.variable === undefined && countsUpward(quantity)));
  if (counters.size === 0 || counters.size === candidates.length) return { draws, findings };
  const names = [...counters].map(({ name }) => name);
  const message = `Taken for the sampler's counters and not diagnosed, as their values only rise: ${formatList(names)}.`;
  const quantities = draws.quantities.map((quantity): Quantity =>
    counters.has(quantity) ? { ...quantity, role: "sampler" } : quantity,
  );
  return {
    draws: { ...draws, quantities },
    findings: [...findings, { code: "counter-columns", severity: "info", message, quantities: names.slice(0, 10) }],
  };
}

import type { Random } from "../math/random";

const MAX_STEPS = 40;

/**
 * One update of Neal's (2003) slice sampler, which needs no tuning. `logDensity` is last called at the point returned.
 */
export function runSliceUpdate(
  logDensity: (x: number) => number,
  x: number,
  currentLogDensity: number,
  width: number,
  random: Random,
): number {
  const level = currentLogDensity + Math.log(random.uniform());
  let low = x - width * random.uniform();
  let high = low + width;
  const stepsDown = Math.floor(MAX_STEPS * random.uniform());
  for (let step = 0; step < stepsDown && logDensity(low) > level; step++) low -= width;
  for (let step = stepsDown + 1; step < MAX_STEPS && logDensity(high) > level; step++) high += width;
  for (let tries = 0; tries < 200; tries++) {
    const candidate = low + random.uniform() * (high - low);
    if (logDensity(candidate) >= level) return candidate;
    if (candidate < x) low = candidate;
    else high = candidate;
  }
  logDensity(x);
  return x;
}

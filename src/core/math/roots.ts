/** A root of `f` between two points where its signs differ, by regula falsi with the Illinois correction. */
export function findRoot(f: (x: number) => number, low: number, high: number, tolerance: number): number {
  let [older, newer] = [low, high];
  let [fOlder, fNewer] = [f(low), f(high)];
  if (fOlder === 0) return low;
  for (let step = 0; step < 200 && fNewer !== 0 && Math.abs(newer - older) > tolerance; step++) {
    let x = newer - (fNewer * (newer - older)) / (fNewer - fOlder);
    // Every fourth step bisects, which bounds the work when one end is far steeper than the other.
    if (step % 4 === 3 || !((x - older) * (x - newer) < 0)) x = (older + newer) / 2;
    const fx = f(x);
    if (fx > 0 === fNewer > 0) fOlder /= 2;
    else [older, fOlder] = [newer, fNewer];
    [newer, fNewer] = [x, fx];
  }
  return newer;
}

export interface Search {
  guess: number;
  low: number;
  high: number;
  tolerance: number;
}

/** The root of an increasing function, given with its slope: Newton's method, kept inside a shrinking bracket. */
export function solveIncreasing(
  f: (x: number) => [value: number, slope: number],
  { guess, low, high, tolerance }: Search,
): number {
  let x = guess > low && guess < high ? guess : (low + high) / 2;
  let lastStep = Infinity;
  for (let iteration = 0; iteration < 300; iteration++) {
    const [value, slope] = f(x);
    if (value === 0) break;
    if (value > 0) high = x;
    else low = x;
    let next = x - value / slope;
    if (Math.abs(next - x) <= tolerance && slope < Infinity) return next;
    const crawls = iteration > 3 && Math.abs(next - x) > lastStep * 0.7;
    if (!(next > low && next < high) || crawls) next = (low + high) / 2;
    lastStep = Math.abs(next - x);
    x = next;
    if (lastStep <= tolerance) break;
  }
  return x;
}

/** The maximum of a function with one peak between `low` and `high`, by Brent's method. */
export function findPeak(f: (x: number) => number, low: number, high: number): number {
  const goldenFraction = (3 - Math.sqrt(5)) / 2;
  const tolerance = 1e-8 * (high - low);
  const evaluate = (x: number): { x: number; y: number } => ({ x, y: f(x) });
  let best = evaluate(low + goldenFraction * (high - low));
  let [second, third] = [best, best];
  let [step, previousStep] = [0, 0];
  for (let iteration = 0; iteration < 100 && Math.max(best.x - low, high - best.x) > 2 * tolerance; iteration++) {
    const r = (best.x - second.x) * (best.y - third.y);
    const q = (best.x - third.x) * (best.y - second.y);
    const parabolicStep = ((best.x - second.x) * r - (best.x - third.x) * q) / (2 * (q - r));
    const largerSide = (best.x < (low + high) / 2 ? high : low) - best.x;
    const vertex = best.x + parabolicStep;
    if (Math.abs(parabolicStep) < Math.abs(previousStep) / 2 && vertex > low && vertex < high) {
      const isNearEnd = Math.min(vertex - low, high - vertex) < 2 * tolerance;
      [previousStep, step] = [step, isNearEnd ? Math.sign(largerSide) * tolerance : parabolicStep];
    } else [previousStep, step] = [largerSide, goldenFraction * largerSide];
    const next = evaluate(best.x + Math.sign(step || largerSide) * Math.max(Math.abs(step), tolerance));
    const [kept, dropped] = next.y > best.y ? [next, best] : [best, next];
    if (dropped.x < kept.x) low = dropped.x;
    else high = dropped.x;
    if (kept === next) [best, second, third] = [next, best, second];
    else if (next.y >= second.y || second === best) [second, third] = [next, second];
    else if (next.y >= third.y || third === best || third === second) third = next;
  }
  return best.x;
}

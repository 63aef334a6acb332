// The loops have functions of their own: code after a loop that is compiled while it runs is thrown away at each call.

function sumOfOffsets(values: ArrayLike<number>, origin: number): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i] - origin;
  return total;
}

export function sumOfSquares(values: ArrayLike<number>, centre: number, factor: number): number {
  let squares = 0;
  for (let i = 0; i < values.length; i++) {
    const deviation = (values[i] - centre) * factor;
    squares += deviation * deviation;
  }
  return squares;
}

/** The mean, summed as deviations from the first value: a common offset costs no digits, and equal values are exact. */
export function mean(values: ArrayLike<number>): number {
  const origin = Number.isFinite(values[0]) ? values[0] : 0;
  return origin + sumOfOffsets(values, origin) / values.length;
}

/** The variance in units of `scale`², which lets values near 1e±170 be squared. */
export function variance(values: ArrayLike<number>, centre: number = mean(values), scale: number = 1): number {
  return sumOfSquares(values, centre, 1 / scale) / (values.length - 1);
}

export function sd(values: ArrayLike<number>): number {
  return Math.sqrt(variance(values));
}

export function covariance(xs: ArrayLike<number>, ys: ArrayLike<number>): number {
  const [xMean, yMean] = [mean(xs), mean(ys)];
  let products = 0;
  for (let i = 0; i < xs.length; i++) products += (xs[i] - xMean) * (ys[i] - yMean);
  return products / (xs.length - 1);
}

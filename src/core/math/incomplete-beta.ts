/**
 * The regularised incomplete beta function and its complement. `y` is 1 − x, given apart because either may be tiny,
 * and `kernel` is xᵃ·yᵇ / B(a, b), which each caller has a cheap and exact form of.
 * Our own, because `betainc` in @stdlib/math 0.4.1 stops short near the mean of large shapes.
 */
export function computeBetaTails(
  a: number,
  b: number,
  x: number,
  y: number,
  kernel: number,
): [lower: number, upper: number] {
  const fromBelow = isSeriesQuick(a + b, x) || (!isSeriesQuick(a + b, y) && x * b < y * a);
  const tail = kernel > 0 ? kernel * (fromBelow ? computeLowerFactor(a, b, x, y) : computeLowerFactor(b, a, y, x)) : 0;
  return fromBelow ? [tail, 1 - tail] : [1 - tail, tail];
}

function isSeriesQuick(total: number, x: number): boolean {
  return x <= 0.5 && total * x < 5;
}

/** The lower tail over the kernel. */
function computeLowerFactor(a: number, b: number, x: number, y: number): number {
  return isSeriesQuick(a + b, x) ? sumSeries(a, b, x) : evaluateContinuedFraction(a, b, x, y);
}

/** DLMF 8.17.8. Its terms are all positive. */
function sumSeries(a: number, b: number, x: number): number {
  let term = 1 / a;
  let total = term;
  for (let k = 0; term > total * 1e-16; k++) total += term *= (x * (a + b + k)) / (a + 1 + k);
  return total;
}

/** DiDonato and Morris's (1992) continued fraction, for x below the mean, by Lentz's method. */
function evaluateContinuedFraction(a: number, b: number, x: number, y: number): number {
  const shortfall = a * y - b * x + 1;
  let value = (a * shortfall) / (a + 1);
  let numerator = value;
  let denominator = 0;
  for (let k = 1; k < 1e6; k++) {
    const odd = a + 2 * k - 1;
    const step = (k * (b - k) * x) / odd;
    const partial = (step * (a + k - 1) * (a + b + k - 1) * x) / odd;
    const base = k + step + ((a + k) * (shortfall + k * (1 + y))) / (odd + 2);
    denominator = 1 / (base + partial * denominator);
    numerator = base + partial / numerator;
    value *= numerator * denominator;
    if (!(Math.abs(numerator * denominator - 1) > 1e-15)) break;
  }
  return 1 / value;
}

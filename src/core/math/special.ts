import erfc from "@stdlib/math/base/special/erfc";
import erfcinv from "@stdlib/math/base/special/erfcinv";
import gammaln from "@stdlib/math/base/special/gammaln";

export { gammaln };

export function normalCdf(z: number): number {
  return erfc(-z / Math.SQRT2) / 2;
}

export function normalQuantile(p: number): number {
  return -Math.SQRT2 * erfcinv(2 * p);
}

/** log(Γ(x + ½) / (Γ(x)·√x)). For large x it is tiny, and a difference of log-gammas would lose it. */
export function computeLogHalfStepRatio(x: number): number {
  if (x < 30) return gammaln(x + 0.5) - gammaln(x) - Math.log(x) / 2;
  const r = 1 / (x * x);
  return (-1 / 8 + r * (1 / 192 + r * (-1 / 640 + (r * 17) / 14336))) / x;
}

/** λ − 1 − log λ for λ = x/a. */
function computeDeviance(a: number, x: number): number {
  const excess = (x - a) / a;
  return excess - (excess > -0.5 ? Math.log1p(excess) : Math.log(x / a));
}

/** xᵃ·e⁻ˣ / Γ(a), which is x times the gamma density. Stirling's series keeps it exact for large shapes. */
export function createGammaKernel(a: number): (x: number) => number {
  if (a < 30) {
    const logGamma = gammaln(a);
    return (x) => (x > 0 && x < Infinity ? Math.exp(a * Math.log(x) - x - logGamma) : 0);
  }
  const r = 1 / (a * a);
  const stirlingError = (1 / 12 - r * (1 / 360 - r * (1 / 1260 - r / 1680))) / a;
  const height = Math.sqrt(a / (2 * Math.PI)) * Math.exp(-stirlingError);
  return (x) => (x > 0 && x < Infinity ? height * Math.exp(-a * computeDeviance(a, x)) : 0);
}

/**
 * The regularised incomplete gamma functions P and Q. A caller with many x passes the `kernel` of its shape.
 * Our own, because `gammainc` in @stdlib/math 0.4.1 is off by about 0.01 from shape 1000, or 2,000 rows.
 */
export function computeGammaTails(a: number, x: number, kernel = createGammaKernel(a)): [lower: number, upper: number] {
  if (x <= 0) return [0, 1];
  if (x === Infinity) return [1, 0];
  if (a > 1e5) return evaluateUniformExpansion(a, x);
  if (x < a + 1) {
    const lower = kernel(x) * sumLowerSeries(a, x);
    return [lower, 1 - lower];
  }
  const upper = kernel(x) * evaluateUpperFraction(a, x);
  return [1 - upper, upper];
}

function sumLowerSeries(a: number, x: number): number {
  let term = 1 / a;
  let total = term;
  for (let k = 1; term > total * 1e-17; k++) total += term *= x / (a + k);
  return total;
}

/** Legendre's continued fraction, by Lentz's method. */
function evaluateUpperFraction(a: number, x: number): number {
  let numerator = Infinity;
  let denominator = 1 / (x + 1 - a);
  let value = denominator;
  for (let k = 1; k < 100_000; k++) {
    const partial = k * (a - k);
    const base = x + 2 * k + 1 - a;
    denominator = 1 / (base + partial * denominator);
    numerator = base + partial / numerator;
    value *= numerator * denominator;
    if (!(Math.abs(numerator * denominator - 1) > 4e-16)) break;
  }
  return value;
}

/** Temme's expansion (DLMF 8.12), to two terms. The series would need about √a terms. */
function evaluateUniformExpansion(a: number, x: number): [number, number] {
  const eta = Math.sign(x - a) * Math.sqrt(2 * Math.max(0, computeDeviance(a, x)));
  const z = eta * Math.sqrt(a);
  if (Math.abs(z) > 40) return z > 0 ? [1, 0] : [0, 1];
  const c0 = -1 / 3 + eta * (1 / 12 + eta * (-2 / 135 + eta * (1 / 864 + eta * (1 / 2835 - (eta * 139) / 777600))));
  const c1 = -1 / 540 + eta * (-1 / 288 + eta / 378);
  const correction = (Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI * a)) * (c0 + c1 / a);
  return [normalCdf(z) - correction, normalCdf(-z) + correction];
}

import { normalCdf } from "../math/special";

export const LOG_SQRT_TWO_PI = Math.log(2 * Math.PI) / 2;

/** Below z = −30, where the cdf nears underflow, this uses the asymptotic series of Mills' ratio. */
export function logNormalCdf(z: number): number {
  if (z > -30) return Math.log(normalCdf(z));
  const r = 1 / (z * z);
  return (-z * z) / 2 - LOG_SQRT_TWO_PI - Math.log(-z) + Math.log1p(r * (-1 + r * (3 + r * (-15 + r * 105))));
}

const computeSlope = (z: number, logCdf: number): number => Math.exp((-z * z) / 2 - LOG_SQRT_TWO_PI - logCdf);

const TABLE_RADIUS = 8;
const STEPS_PER_UNIT = 32;
const CENTER_INDEX = TABLE_RADIUS * STEPS_PER_UNIT;
const COEFFICIENT_COUNT = 6;

/** The Taylor coefficients of log Φ at each node. They follow from h′ = −h (z + h) for its derivative h. */
function tabulateCoefficients(): Float64Array {
  const table = new Float64Array((2 * CENTER_INDEX + 1) * COEFFICIENT_COUNT);
  for (let node = 0; node <= 2 * CENTER_INDEX; node++) {
    const z = (node - CENTER_INDEX) / STEPS_PER_UNIT;
    const logCdf = logNormalCdf(z);
    const slopes = [computeSlope(z, logCdf)];
    for (let k = 0; slopes.length < COEFFICIENT_COUNT - 1; k++) {
      const square = slopes.reduce((total, slope, i) => total + slope * slopes[k - i], 0);
      slopes.push(-(z * slopes[k] + (slopes[k - 1] ?? 0) + square) / (k + 1));
    }
    table.set([logCdf, ...slopes.map((slope, k) => slope / (k + 1))], node * COEFFICIENT_COUNT);
  }
  return table;
}

/** log Φ to about 1e-14 with its derivative, several times faster than through `erfc`. */
export class LogNormalCdfTable {
  /** The derivative at the argument of the last `evaluate`. */
  slope = NaN;
  private readonly table = tabulateCoefficients();

  evaluate(z: number): number {
    if (!(Math.abs(z) < TABLE_RADIUS)) {
      const logCdf = logNormalCdf(z);
      this.slope = computeSlope(z, logCdf);
      return logCdf;
    }
    const { table } = this;
    const node = (z * STEPS_PER_UNIT + (CENTER_INDEX + 0.5)) | 0;
    const r = z - (node - CENTER_INDEX) / STEPS_PER_UNIT;
    const i = node * COEFFICIENT_COUNT;
    this.slope =
      table[i + 1] + r * (2 * table[i + 2] + r * (3 * table[i + 3] + r * (4 * table[i + 4] + r * 5 * table[i + 5])));
    return (
      table[i] + r * (table[i + 1] + r * (table[i + 2] + r * (table[i + 3] + r * (table[i + 4] + r * table[i + 5]))))
    );
  }
}

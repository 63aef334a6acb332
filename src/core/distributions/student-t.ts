import { computeBetaTails } from "../math/incomplete-beta";
import { solveIncreasing } from "../math/roots";
import { computeLogHalfStepRatio, normalQuantile } from "../math/special";
import type { Distribution } from "./distribution";

export function studentT(degrees: number, center: number, scale: number): Distribution {
  const normalizer = Math.exp(computeLogHalfStepRatio(degrees / 2)) / Math.sqrt(2 * Math.PI);
  const standardPdf = (t: number): number =>
    normalizer * Math.exp((-(degrees + 1) / 2) * Math.log1p((t * t) / degrees));

  /** P(T > t) for t ≥ 0. */
  const upperTail = (t: number): number => {
    const total = degrees + t * t;
    if (total === Infinity) return 0;
    return computeBetaTails(degrees / 2, 0.5, degrees / total, (t * t) / total, t * standardPdf(t))[0] / 2;
  };

  /** Solved between logarithms, where a heavy tail is nearly a straight line. */
  const invertUpperTail = (tail: number): number => {
    if (tail <= 0) return Infinity;
    if (tail >= 0.5) return 0;
    const computeResidual = (logT: number): [number, number] => {
      const t = Math.exp(logT);
      const tailAtT = upperTail(t);
      return [Math.log(tail / tailAtT), (t * standardPdf(t)) / tailAtT];
    };
    const guess = Math.log(-normalQuantile(tail));
    return Math.exp(solveIncreasing(computeResidual, { guess, low: guess - 1, high: 340, tolerance: 1e-10 }));
  };

  return {
    pdf: (x) => standardPdf((x - center) / scale) / scale,
    cdf: (x) => {
      const tail = upperTail(Math.abs(x - center) / scale);
      return x < center ? tail : 1 - tail;
    },
    quantile: (p) => (p < 0.5 ? center - scale * invertUpperTail(p) : center + scale * invertUpperTail(1 - p)),
    mean: degrees > 1 ? center : NaN,
    sd: degrees > 2 ? scale * Math.sqrt(degrees / (degrees - 2)) : NaN,
    mode: center,
    shape: "symmetric",
    shift: { origin: center, getOffsets: () => studentT(degrees, 0, scale) },
  };
}

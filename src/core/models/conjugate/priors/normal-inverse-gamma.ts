import { inverseGamma, rootInverseGamma } from "../../../distributions/gamma";
import { studentT } from "../../../distributions/student-t";
import { createStudentGenerator } from "../../../math/random";
import type { NormalPosterior } from "./prior";

/** σ² ~ IG(a, b) and μ | σ² ~ N(m, σ²/κ): the posterior under three of the priors, and the conjugate prior itself. */
export function normalInverseGamma(m: number, kappa: number, a: number, b: number): NormalPosterior {
  const muScale = Math.sqrt(b / (a * kappa));
  const conditionalScale = (mu: number): number => b + (kappa * (mu - m) * (mu - m)) / 2;
  return {
    mu: studentT(2 * a, m, muScale),
    sigma2: inverseGamma(a, b),
    sigma: rootInverseGamma(a, b),
    yNew: studentT(2 * a, m, Math.sqrt((b / a) * (1 + 1 / kappa))),
    jointMode: { mu: m, sigma2: b / (a + 1.5) },
    logDensity: (mu, variance) => -(a + 1.5) * Math.log((variance * a) / b) - conditionalScale(mu) / variance,
    conditionalMean: () => m,
    conditionalSd: (variance) => Math.sqrt(variance / kappa),
    conditionalShape: a + 0.5,
    conditionalScale,
    muVariates(random) {
      const variate = createStudentGenerator(random, 2 * a);
      return () => m + muScale * variate();
    },
    varianceVariates(random) {
      const gamma = random.gamma(a);
      return () => b / gamma();
    },
  };
}

import { extent, sum } from "../math/arrays";
import { mean } from "../math/moments";
import { computeAutocovariances } from "./autocovariance";

/** The spectral density at zero, from the autoregression with the lowest AIC: coda's `spectrum0.ar`. */
export function estimateZeroFrequencySpectrum(chain: Float64Array): number {
  const n = chain.length;
  const [low, high] = extent(chain);
  if (!(high > low)) return 0;
  const lastOrder = Math.min(n - 1, Math.floor(10 * Math.log10(n)));
  const covariances = computeAutocovariances(chain, mean(chain), high - low, lastOrder);

  // The Levinson–Durbin recursion solves each order from the one before.
  let coefficients: number[] = [];
  let innovation = covariances[0];
  let chosen = { criterion: n * Math.log(innovation), density: (innovation * n) / (n - 1) };
  for (let order = 1; order <= lastOrder; order++) {
    const explained = sum(coefficients.map((phi, j) => phi * covariances[order - 1 - j]));
    const partial = (covariances[order] - explained) / innovation;
    coefficients = [...coefficients.map((phi, j, all) => phi - partial * all[order - 2 - j]), partial];
    innovation *= 1 - partial * partial;
    const criterion = n * Math.log(innovation) + 2 * order;
    if (criterion < chosen.criterion) {
      chosen = { criterion, density: (innovation * n) / (n - order - 1) / (1 - sum(coefficients)) ** 2 };
    }
  }
  return chosen.density * (high - low) ** 2;
}

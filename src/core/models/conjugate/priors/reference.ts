import { normalInverseGamma } from "./normal-inverse-gamma";
import { validateImproperPriorData, type PriorFamily, type PriorByKind } from "./prior";

export const reference: PriorFamily<PriorByKind<"reference">> = {
  formula: () => "p(μ, σ²) ∝ 1/σ²",
  validateGroup: (data) => validateImproperPriorData("reference", 2, data),
  posterior: ({ n, mean, sumSquaredDeviations: squares }) => normalInverseGamma(mean, n, (n - 1) / 2, squares / 2),
  conditionals: { mu: "N({ȳ}, {σ²}/{n})", sigma2: "IG({n}/2, ({S} + {n}·({ȳ} − {μ})²)/2)" },
};

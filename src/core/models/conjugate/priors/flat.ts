import { normalInverseGamma } from "./normal-inverse-gamma";
import { validateImproperPriorData, type PriorFamily, type PriorByKind } from "./prior";

export const flat: PriorFamily<PriorByKind<"flat">> = {
  formula: () => "p(μ, σ²) ∝ 1",
  validateGroup: (data) => validateImproperPriorData("flat", 4, data),
  posterior: ({ n, mean, sumSquaredDeviations: squares }) => normalInverseGamma(mean, n, (n - 3) / 2, squares / 2),
  conditionals: { mu: "N({ȳ}, {σ²}/{n})", sigma2: "IG({n}/2 − 1, ({S} + {n}·({ȳ} − {μ})²)/2)" },
};

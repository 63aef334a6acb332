import { normalInverseGamma } from "./normal-inverse-gamma";
import { type PriorFamily, type PriorByKind, validatePriorScales, checkPriorScales } from "./prior";

export const conjugate: PriorFamily<PriorByKind<"conjugate">> = {
  formula: ({ mu0, kappa0, alpha, beta }) => `σ² ~ IG(${alpha}, ${beta}), μ | σ² ~ N(${mu0}, σ²/${kappa0})`,
  validateGroup: (data, prior) =>
    prior && validatePriorScales({ ...checkPriorScales(data, prior), kappa0: prior.kappa0 < 1e100 }),
  posterior({ n, mean, sumSquaredDeviations: squares }, { mu0, kappa0, alpha, beta }) {
    const kappa = kappa0 + n;
    const scale = beta + squares / 2 + ((kappa0 / kappa) * n * (mean - mu0) ** 2) / 2;
    return normalInverseGamma(mean + (kappa0 / kappa) * (mu0 - mean), kappa, alpha + n / 2, scale);
  },
  marginals: ({ mu0, kappa0, alpha, beta }) => normalInverseGamma(mu0, kappa0, alpha, beta),
  conditionals: {
    mu: "N(({κ₀}·{μ₀} + {n}·{ȳ})/({κ₀} + {n}), {σ²}/({κ₀} + {n}))",
    sigma2: "IG({α} + ({n} + 1)/2, {β} + ({S} + {n}·({ȳ} − {μ})² + {κ₀}·({μ} − {μ₀})²)/2)",
  },
};

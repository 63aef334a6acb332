import type { Method } from "./method";

export const composition: Method = {
  label: "Composition",
  how: "σ² from its marginal, then μ given σ²",
  markov: false,
  sampler(posterior, random) {
    const drawVariance = posterior.varianceVariates(random);
    return (row, offset) => {
      const variance = drawVariance();
      row[offset] = posterior.conditionalMean(variance) + posterior.conditionalSd(variance) * random.normal();
      row[offset + 1] = variance;
    };
  },
};

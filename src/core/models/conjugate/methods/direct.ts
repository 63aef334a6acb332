import type { Method } from "./method";

export const direct: Method = {
  label: "Direct",
  how: "μ from its marginal, then σ² given μ",
  markov: false,
  sampler(posterior, random) {
    const drawMu = posterior.muVariates(random);
    const gamma = random.gamma(posterior.conditionalShape);
    return (row, offset) => {
      const mu = drawMu();
      row[offset] = mu;
      row[offset + 1] = posterior.conditionalScale(mu) / gamma();
    };
  },
};

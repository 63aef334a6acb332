import { normalCdf, normalQuantile } from "../math/special";
import type { Distribution } from "./distribution";

export function normal(mean: number, sd: number): Distribution {
  const normalizer = 1 / (sd * Math.sqrt(2 * Math.PI));
  return {
    pdf: (x) => normalizer * Math.exp(-(((x - mean) / sd) ** 2) / 2),
    cdf: (x) => normalCdf((x - mean) / sd),
    quantile: (p) => mean + sd * normalQuantile(p),
    mean,
    sd,
    mode: mean,
    shape: "symmetric",
    shift: { origin: mean, getOffsets: () => normal(0, sd) },
  };
}

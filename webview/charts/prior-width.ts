import type { BayesFactorView } from "../../src/core/results/queries/fit";
import { createRule } from "./base/annotations";
import { getExtent, padInterval } from "./base/axes";
import { createLineLayer, createPointLayer } from "./base/layers";
import type { Plotter } from "./base/plot";
import { getSeriesColor } from "./base/theme";

export function createPriorWidthPlot({ byWidth, width, logBf10 }: BayesFactorView): Plotter {
  const [min, max] = getExtent(byWidth.ys);
  const overflowsDouble = max > 300;
  return (theme) => ({
    x: { span: [0, 2], title: "Width of the Cauchy prior" },
    y: {
      span: padInterval([min - 0.3, max + 0.3]),
      ticks: overflowsDouble ? undefined : "log",
      title: overflowsDouble ? "log₁₀ BF₁₀" : "BF₁₀",
    },
    layers: [
      createPointLayer([width, logBf10 / Math.LN10], getSeriesColor(theme, 1), { label: "The width used" }),
      createLineLayer(byWidth, getSeriesColor(theme, 0)),
    ],
    annotations: min < 0.3 && max > -0.3 ? [createRule("y", 0, theme.secondaryText)] : [],
    description: `Over prior widths from 0.05 to 2, log₁₀ of the Bayes factor runs from ${min.toFixed(1)} to ${max.toFixed(1)}.`,
  });
}

import type { ChainCurve } from "../../src/core/results/queries/quantity";
import { createRule } from "./base/annotations";
import { getYExtent } from "./base/axes";
import { computeHistogramOutline, createLineLayer } from "./base/layers";
import { createEmptyPlot, NO_DRAWS, type Plotter } from "./base/plot";
import { getSeriesColor } from "./base/theme";

export function createRankPlot(name: string, lines: ChainCurve[]): Plotter {
  const [min, max] = getYExtent(lines);
  if (!(max > 0)) return createEmptyPlot(name, NO_DRAWS);
  return (theme) => ({
    x: { span: [0, 100], title: "Rank among all draws (%)" },
    y: { span: [0, Math.max(2, 1.05 * max)], title: "Share ÷ even share" },
    layers: lines.map((curve) => {
      const steps = computeHistogramOutline({
        edges: [0, ...curve.xs.map((x) => x + curve.xs[0])],
        heights: curve.ys,
        outside: 0,
      });
      return createLineLayer(steps, getSeriesColor(theme, curve.chain), { borderWidth: 1.5 });
    }),
    annotations: [createRule("y", 1, theme.secondaryText)],
    description: `Rank plot of ${name}. The chains hold from ${min.toFixed(1)} to ${max.toFixed(1)} times their even share of each twentieth of the ranks.`,
  });
}

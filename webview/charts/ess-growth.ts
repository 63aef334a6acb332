import { ESS_LIMITS } from "../../src/core/results/health";
import type { Curve } from "../../src/core/results/queries/plot-data";
import { formatEss } from "../../src/core/text/numbers";
import { createRule } from "./base/annotations";
import { getXExtent, getYExtent } from "./base/axes";
import { createLineLayer } from "./base/layers";
import { createEmptyPlot, NO_DIAGNOSTIC, type Plotter } from "./base/plot";
import { getSeriesColor } from "./base/theme";

export function createEssGrowthPlot(name: string, { bulk, tail }: { bulk: Curve; tail: Curve }): Plotter {
  if (!bulk.ys.some(Number.isFinite)) return createEmptyPlot(name, NO_DIAGNOSTIC);
  return (theme) => ({
    x: { span: [0, Math.max(1, getXExtent([bulk])[1])], title: "Kept draws per chain", ticks: "whole" },
    y: { span: [0, 1.1 * Math.max(ESS_LIMITS.warning, getYExtent([bulk, tail])[1])], ticks: "whole" },
    layers: [
      createLineLayer(bulk, getSeriesColor(theme, 0), { label: "Bulk", pointRadius: 2 }),
      createLineLayer(tail, getSeriesColor(theme, 1), { label: "Tail", borderDash: [5, 3] }),
    ],
    annotations: [createRule("y", ESS_LIMITS.warning, theme.secondaryText)],
    description: `Effective sample size of ${name} against the run's length. The bulk ESS goes ${bulk.ys.map(formatEss).join(", ")}.`,
  });
}

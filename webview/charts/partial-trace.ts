import type { StepsView } from "../../src/core/results/queries/teaching";
import { formatCount, formatInteger } from "../../src/core/text/text";
import { createBand } from "./base/annotations";
import { getExtent, padInterval } from "./base/axes";
import { createLineLayer } from "./base/layers";
import type { Plotter } from "./base/plot";
import { getSeriesColor, withOpacity } from "./base/theme";

export function createPartialTracePlot({ traces, map, step, burnIn }: StepsView, parameterIndex: 0 | 1): Plotter {
  const curve = traces[parameterIndex];
  return (theme) => ({
    x: { span: [0, Math.max(10, step.iteration)], title: "Iteration", ticks: "whole" },
    y: { span: padInterval(getExtent(curve.ys)), ticks: parameterIndex === 1 && map.logY ? "log" : undefined },
    layers: [
      createLineLayer(curve, getSeriesColor(theme, 0), {
        borderWidth: 1.25,
        pointRadius: curve.xs.length < 40 ? 2 : 0,
        pointStyle: "circle",
      }),
    ],
    annotations: [createBand("x", [0, burnIn], withOpacity(theme.text, 0.07))],
    description: `The first ${formatCount(step.iteration, "draw")} of ${map.names[parameterIndex]}. The burn-in of ${formatInteger(burnIn)} is shaded.`,
  });
}

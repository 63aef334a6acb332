import type { Histogram } from "../../src/core/results/queries/plot-data";
import { createDensityAxis, getExtent } from "./base/axes";
import { computeHistogramOutline, createBarLayer, createLineLayer } from "./base/layers";
import type { Plotter } from "./base/plot";
import { getSeriesColor } from "./base/theme";

export function createEnergyPlot({
  levels,
  steps,
  bfmi,
}: {
  levels: Histogram;
  steps: Histogram;
  bfmi: number[];
}): Plotter {
  return (theme) => ({
    x: { span: getExtent(levels.edges), title: "Energy, about its mean" },
    y: createDensityAxis(levels.heights, steps.heights),
    layers: [
      createLineLayer(computeHistogramOutline(steps), getSeriesColor(theme, 1), { label: "Steps" }),
      createBarLayer(levels, getSeriesColor(theme, 0), 0.5, undefined, { label: "All levels" }),
    ],
    description: `The energy's levels and its steps. E-BFMI by chain is ${bfmi.map((value) => value.toFixed(2)).join(", ")}.`,
  });
}

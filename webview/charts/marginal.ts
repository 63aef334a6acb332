import type { MarginalView } from "../../src/core/results/queries/quantity";
import { formatInterval } from "../../src/core/results/summary-table";
import { createIntervalFormatter, formatProbability } from "../../src/core/text/numbers";
import { createRule } from "./base/annotations";
import { createHistogramAxis, createHistogramDensityAxis, getExtent } from "./base/axes";
import { createBarLayer, createLineLayer } from "./base/layers";
import type { Plotter } from "./base/plot";
import { getSeriesColor } from "./base/theme";

export function createMarginalPlot(
  name: string,
  { histogram, density, isExact, interval, median, truth }: MarginalView,
): Plotter {
  const overflowTitle = histogram.outside >= 0.005 ? `${formatProbability(histogram.outside)} lie beyond` : undefined;
  return (theme) => ({
    x: {
      ...createHistogramAxis(histogram, overflowTitle ?? name),
      span: getExtent(histogram.edges, truth === undefined ? [] : [truth]),
    },
    y: createHistogramDensityAxis(histogram, density),
    layers: [
      ...(density ? [createLineLayer(density, theme.text, { borderWidth: isExact ? 1.5 : 1 })] : []),
      createBarLayer(histogram, getSeriesColor(theme, 0), 0.5, interval),
      createBarLayer(histogram, getSeriesColor(theme, 0), 0.25),
    ],
    annotations: truth === undefined ? [] : [createRule("x", truth, getSeriesColor(theme, 1), "truth", false)],
    description: `Histogram of ${name}${isExact ? " under its exact density" : ""}. The median is ${createIntervalFormatter(interval)(median)}, and the shaded interval is ${formatInterval(interval)}.`,
  });
}

import type { FitView } from "../../src/core/results/queries/fit";
import { formatInterval } from "../../src/core/results/summary-table";
import { formatCount } from "../../src/core/text/text";
import { createDensityAxis, createHistogramAxis, getExtent } from "./base/axes";
import { createBarLayer, createLineLayer, createScatterLayer } from "./base/layers";
import type { Plotter } from "./base/plot";
import { getSeriesColor } from "./base/theme";

export function createPredictivePlot({ histogram, predicted, isDiscrete, plotted }: FitView): Plotter {
  return (theme) => ({
    x: { ...createHistogramAxis(histogram), span: getExtent(histogram.edges, predicted.xs) },
    y: createDensityAxis(histogram.heights, predicted.ys),
    layers: [
      isDiscrete
        ? createScatterLayer(predicted, theme.text, 3.5, { label: "Predicted" })
        : createLineLayer(predicted, theme.text, { label: "Predicted" }),
      createBarLayer(histogram, getSeriesColor(theme, 0), 0.55, undefined, { label: "Data" }),
    ],
    description: `Histogram of ${formatCount(plotted, "value")}, from ${formatInterval(getExtent(histogram.edges))}, under what the model predicts.`,
  });
}

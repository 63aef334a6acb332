import type { FitView } from "../../src/core/results/queries/fit";
import { formatCount, formatInteger } from "../../src/core/text/text";
import { getExtent, padInterval } from "./base/axes";
import { createBandLayers, createLineLayer, createScatterLayer } from "./base/layers";
import type { Plotter } from "./base/plot";
import { getSeriesColor } from "./base/theme";

export function createQuantilePlot({ quantiles: { expected, observed, low, high } }: FitView): Plotter {
  const outside = observed.filter((value, i) => value < low[i] || value > high[i]).length;
  const [min, max] = padInterval(getExtent(observed, expected), 0.3);
  return (theme) => ({
    x: { span: padInterval(getExtent(expected)), title: "Predicted" },
    y: {
      span: padInterval(
        getExtent(
          observed,
          [...low, ...high].filter((value) => value > min && value < max),
        ),
      ),
      title: "Observed",
    },
    layers: [
      createScatterLayer({ xs: expected, ys: observed }, getSeriesColor(theme, 0), 2.5),
      createLineLayer({ xs: expected, ys: expected }, theme.secondaryText, { borderWidth: 1 }),
      ...createBandLayers({ xs: expected, ys: low }, { xs: expected, ys: high }, theme.text, 0.12),
    ],
    description: `Quantile plot. ${formatInteger(outside)} of ${formatCount(observed.length, "plotted value")} lie outside the 95% band.`,
  });
}

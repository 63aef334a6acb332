import type { StepsView } from "../../src/core/results/queries/teaching";
import { formatCount } from "../../src/core/text/text";
import { createDensityAxis, getExtent } from "./base/axes";
import { createBarLayer, createLineLayer } from "./base/layers";
import type { Plotter } from "./base/plot";
import { getSeriesColor } from "./base/theme";

export function createPartialHistogramPlot({ settling: { histogram, exact, kept } }: StepsView): Plotter {
  return (theme) => ({
    x: { span: getExtent(exact.xs), title: "μ" },
    y: createDensityAxis(exact.ys, histogram.heights),
    layers: [
      createLineLayer(exact, theme.text, { borderWidth: 1.5 }),
      createBarLayer(histogram, getSeriesColor(theme, 0), 0.55),
    ],
    description: `Histogram of the ${formatCount(kept, "kept draw")} of μ so far, under its exact marginal.`,
  });
}

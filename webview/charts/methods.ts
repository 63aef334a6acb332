import { METHODS } from "../../src/core/models/conjugate/methods/methods";
import type { MethodsView } from "../../src/core/results/queries/teaching";
import { METHOD_IDS } from "../../src/core/spec/request";
import { createDensityAxis, getExtent } from "./base/axes";
import { computeHistogramOutline, createAreaLayer, createLineLayer } from "./base/layers";
import type { Plotter } from "./base/plot";
import { getSeriesColor, withOpacity } from "./base/theme";

export function createMethodsPlot({ symbol, exact, histograms }: MethodsView["panels"][number]): Plotter {
  return (theme) => ({
    x: { span: getExtent(exact.xs), title: symbol },
    y: createDensityAxis(exact.ys, ...histograms.map(({ heights }) => heights)),
    layers: [
      ...histograms.map((histogram, index) =>
        createLineLayer(computeHistogramOutline(histogram), getSeriesColor(theme, index), {
          label: METHODS[METHOD_IDS[index]].label,
          borderWidth: 1.25,
        }),
      ),
      createAreaLayer(exact, theme.text, {
        label: "Exact",
        borderWidth: 1,
        backgroundColor: withOpacity(theme.text, 0.1),
      }),
    ],
    description: `Each method's histogram of ${symbol}, over the exact density. The table gives their gaps.`,
  });
}

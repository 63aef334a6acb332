import type { ChainAgainstOthers } from "../../src/core/results/queries/chain";
import { createDensityAxis, getExtent } from "./base/axes";
import { computeHistogramOutline, createBarLayer, createLineLayer } from "./base/layers";
import type { Plotter } from "./base/plot";
import { getSeriesColor } from "./base/theme";

export function createChainHistogramPlot(name: string, { selected, others, figures }: ChainAgainstOthers): Plotter {
  return (theme) => ({
    x: { span: getExtent(selected.edges) },
    y: createDensityAxis(selected.heights, others?.heights ?? []),
    layers: [
      ...(others
        ? [
            createLineLayer(computeHistogramOutline(others), theme.secondaryText, {
              label: "The others",
              borderWidth: 1.25,
            }),
          ]
        : []),
      createBarLayer(selected, getSeriesColor(theme, figures.chain), 0.6, undefined, {
        label: `Chain ${figures.chain + 1}`,
      }),
    ],
    description: `Histogram of ${name} in chain ${figures.chain + 1}, against the other chains. Its mean is ${figures.mean} and its sd ${figures.sd}.`,
  });
}

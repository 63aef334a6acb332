import type { Curve } from "../../src/core/results/queries/plot-data";
import { createDensityAxis, getExtent } from "./base/axes";
import { createLineLayer } from "./base/layers";
import type { Plotter } from "./base/plot";
import { getSeriesColor, withOpacity } from "./base/theme";

export function createMixturePlot({
  conditionals,
  average,
  marginal,
}: {
  conditionals: Curve[];
  average: Curve;
  marginal: Curve;
}): Plotter {
  return (theme) => ({
    x: { span: getExtent(marginal.xs), title: "μ" },
    y: createDensityAxis(marginal.ys, ...conditionals.map(({ ys }) => ys)),
    layers: [
      createLineLayer(average, getSeriesColor(theme, 1), {
        label: "Their average",
        borderDash: [6, 3],
        borderWidth: 2,
      }),
      createLineLayer(marginal, theme.text, { label: "The marginal", borderWidth: 2 }),
      ...conditionals.map((curve, index) =>
        createLineLayer(curve, withOpacity(getSeriesColor(theme, 0), 0.55), {
          label: index === 0 ? "μ given σ²" : undefined,
          borderWidth: 1,
        }),
      ),
    ],
    description: `${conditionals.length} normal curves of μ given σ², narrow to wide. Their average is close to the marginal of μ.`,
  });
}

import type { Interval } from "../../src/core/math/order-statistics";
import type { StepsView } from "../../src/core/results/queries/teaching";
import { createRule } from "./base/annotations";
import { getExtent, padInterval } from "./base/axes";
import { createLineLayer, createPointLayer } from "./base/layers";
import type { Plotter } from "./base/plot";
import { getSeriesColor, withOpacity } from "./base/theme";
import { createContourLayers, createJointAxes } from "./joint";

export function createGibbsPathPlot({ map, path, step }: StepsView): Plotter {
  const last = path.xs.length - 1;
  const { x, y } = createJointAxes(map);
  const currentPoint: [number, number] = [path.xs[last], path.ys[last]];
  // The axes extend to include the newest draw.
  const extendToInclude = (span: Interval, value: number): Interval =>
    value >= span[0] && value <= span[1] ? span : padInterval(getExtent(span, [value]));
  return (theme) => ({
    x: { ...x, span: extendToInclude(x.span, currentPoint[0]) },
    y: { ...y, span: extendToInclude(y.span, currentPoint[1]) },
    layers: [
      createPointLayer(currentPoint, getSeriesColor(theme, 1)),
      createLineLayer({ xs: path.xs.slice(-2), ys: path.ys.slice(-2) }, getSeriesColor(theme, 1), { borderWidth: 2.5 }),
      createLineLayer(path, withOpacity(getSeriesColor(theme, 0), 0.8), {
        borderWidth: 1.25,
        pointRadius: 1.5,
        pointStyle: "circle",
      }),
      ...createContourLayers(map, theme),
    ],
    annotations: [
      createRule(step.drawn === "mu" ? "y" : "x", currentPoint[step.drawn === "mu" ? 1 : 0], getSeriesColor(theme, 1)),
    ],
    description: `The chain's path on the contours of the joint posterior. At iteration ${step.iteration} it drew ${step.outcome}.`,
  });
}

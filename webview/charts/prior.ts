import type { Interval } from "../../src/core/math/order-statistics";
import type { Curve } from "../../src/core/results/queries/plot-data";
import type { PriorAndPosterior } from "../../src/core/results/queries/teaching";
import { createIntervalFormatter } from "../../src/core/text/numbers";
import { createDensityAxis, getExtent } from "./base/axes";
import { createAreaLayer, createLineLayer } from "./base/layers";
import type { Plotter } from "./base/plot";
import { getSeriesColor } from "./base/theme";

const formatMode = ({ xs, ys }: Curve): string =>
  createIntervalFormatter(getExtent(xs).map((x) => x / 10) as Interval)(xs[ys.indexOf(getExtent(ys)[1])]);

export function createPriorPlot(symbol: string, { prior, posterior }: PriorAndPosterior): Plotter {
  // A prior much flatter than the posterior is scaled up, because the user is choosing its shape.
  const peakRatio = prior ? getExtent(posterior.ys)[1] / getExtent(prior.ys)[1] : 1;
  const factor = peakRatio > 4 && peakRatio < Infinity ? Number((peakRatio / 2).toPrecision(1)) : 1;
  return (theme) => ({
    x: { span: getExtent(posterior.xs), title: symbol },
    y: createDensityAxis(posterior.ys, prior?.ys ?? []),
    layers: [
      ...(prior
        ? [
            createLineLayer({ xs: prior.xs, ys: prior.ys.map((y) => y * factor) }, getSeriesColor(theme, 1), {
              label: factor > 1 ? `Prior, ${factor} times taller` : "Prior",
              borderDash: [6, 3],
            }),
          ]
        : []),
      createAreaLayer(posterior, getSeriesColor(theme, 0), { label: "Posterior" }),
    ],
    description: `The posterior of ${symbol} peaks at ${formatMode(posterior)}. ${prior ? `The prior peaks at ${formatMode(prior)}.` : "The prior is improper, and has no curve."}`,
  });
}

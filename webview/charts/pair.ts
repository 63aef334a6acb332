import { covariance, sd } from "../../src/core/math/moments";
import type { PairedDraws } from "../../src/core/results/queries/diagnostics";
import { formatCount } from "../../src/core/text/text";
import { getExtent, padInterval } from "./base/axes";
import { createScatterLayer } from "./base/layers";
import type { Plotter } from "./base/plot";
import { getSeriesColor, withOpacity } from "./base/theme";

export function createPairPlot(x: PairedDraws, y: PairedDraws): Plotter {
  const correlation = covariance(x.ordinary, y.ordinary) / (sd(x.ordinary) * sd(y.ordinary));
  return (theme) => ({
    x: { span: padInterval(getExtent(x.ordinary, x.divergent)), title: x.name },
    y: { span: padInterval(getExtent(y.ordinary, y.divergent)), title: y.name },
    layers: [
      createScatterLayer({ xs: x.divergent, ys: y.divergent }, getSeriesColor(theme, 1), 3.5, {
        pointStyle: "triangle",
      }),
      createScatterLayer({ xs: x.ordinary, ys: y.ordinary }, withOpacity(getSeriesColor(theme, 0), 0.4), 1.5),
    ],
    description: `${y.name} against ${x.name}, with ${formatCount(x.divergent.length, "divergence")} marked.${Number.isFinite(correlation) ? ` Their correlation is ${correlation.toFixed(2)}.` : ""}`,
  });
}

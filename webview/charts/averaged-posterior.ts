import type { BayesFactorView } from "../../src/core/results/queries/fit";
import { formatProbability } from "../../src/core/text/numbers";
import { getExtent, padInterval } from "./base/axes";
import { createAreaLayer, createLineLayer, createPointLayer } from "./base/layers";
import type { Plotter } from "./base/plot";
import { getSeriesColor } from "./base/theme";

export function createAveragedPosteriorPlot(
  title: string,
  { slab, pNull }: BayesFactorView,
  threshold: number,
): Plotter {
  return (theme) => {
    // The heights of the spike and the slab are their probabilities.
    const peak = getExtent(slab.ys)[1];
    const curve = { xs: slab.xs, ys: slab.ys.map((y) => (peak > 0 ? (y / peak) * (1 - pNull) : 0)) };
    return {
      x: { span: padInterval(getExtent(slab.xs), 0.03), title },
      y: { span: [0, 1.05], title: "Probability" },
      layers: [
        createPointLayer([threshold, pNull], getSeriesColor(theme, 1), {
          label: `No effect: ${formatProbability(pNull)}`,
        }),
        createLineLayer({ xs: [threshold, threshold], ys: [0, pNull] }, getSeriesColor(theme, 1), { borderWidth: 3 }),
        createAreaLayer(curve, getSeriesColor(theme, 0), { label: `An effect: ${formatProbability(1 - pNull)}` }),
      ],
      description: `The averaged posterior: a spike of ${formatProbability(pNull)} at no effect, and the rest spread around the estimate.`,
    };
  };
}

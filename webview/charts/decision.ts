import type { Interval } from "../../src/core/math/order-statistics";
import type { Rule } from "../../src/core/results/decision";
import type { MarginalView } from "../../src/core/results/queries/quantity";
import { createRule } from "./base/annotations";
import { createHistogramAxis, createHistogramDensityAxis, getExtent, padInterval } from "./base/axes";
import { createBarLayer, createLineLayer } from "./base/layers";
import type { Plotter } from "./base/plot";
import { getSeriesColor } from "./base/theme";

/** The x span. It includes the threshold only if the histogram stays readable. */
export function computeDecisionSpan({ histogram }: MarginalView, { threshold, similar }: Rule): Interval {
  const [low, high] = getExtent(histogram.edges);
  const nearbyBounds = [threshold, ...(similar ?? [])].filter(
    (x) => x > low - 1.5 * (high - low) && x < high + 1.5 * (high - low),
  );
  return padInterval(getExtent([low, high], nearbyBounds), 0.06);
}

export function createDecisionPlot(
  name: string,
  { histogram, density }: MarginalView,
  { threshold, similar }: Rule,
  span: Interval,
  sentence: string,
): Plotter {
  const [low, high] = similar ?? [threshold, threshold];
  const isInSpan = (x: number): boolean => x >= span[0] && x <= span[1];
  // A discrete value equal to a bound does not count as beyond it.
  const epsilon = histogram.centres ? (span[1] - span[0]) * 1e-9 : 0;
  return (theme) => ({
    x: { ...createHistogramAxis(histogram, name), span },
    y: createHistogramDensityAxis(histogram, density),
    layers: [
      ...(density ? [createLineLayer(density, theme.text, { borderWidth: 1.25 })] : []),
      createBarLayer(histogram, getSeriesColor(theme, 1), 0.65, [-Infinity, similar ? low - epsilon : low], {
        label: similar ? "Relevantly lower" : "Not above",
      }),
      ...(similar ? [createBarLayer(histogram, theme.text, 0.25, similar, { label: "Similar" })] : []),
      createBarLayer(histogram, getSeriesColor(theme, 0), 0.65, [high + epsilon, Infinity], {
        label: similar ? "Relevantly higher" : "Above",
      }),
    ],
    annotations: [
      ...[threshold].filter(isInSpan).map((x) => createRule("x", x, theme.text, undefined, false)),
      ...(similar ?? []).filter(isInSpan).map((x) => createRule("x", x, theme.secondaryText)),
    ],
    description: sentence,
  });
}

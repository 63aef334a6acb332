import type { Interval } from "../../src/core/math/order-statistics";
import { type FlaggedRow, formatParetoK } from "../../src/core/results/loo/loo-report";
import type { LooView } from "../../src/core/results/queries/loo";
import { formatCount } from "../../src/core/text/text";
import { createRule } from "./base/annotations";
import { getExtent, padInterval } from "./base/axes";
import { createScatterLayer } from "./base/layers";
import type { Plotter } from "./base/plot";
import { getSeriesColor, withOpacity } from "./base/theme";

/** Where each row is drawn. A k that could not be estimated is drawn at the top. */
export function locateParetoPoints({ points, report }: LooView): {
  points: (FlaggedRow & { x: number; y: number })[];
  xSpan: Interval;
  ySpan: Interval;
} {
  const definedPoints = points.filter(({ paretoK }) => !Number.isNaN(paretoK));
  const [minK, maxK] = getExtent(
    [0, report.paretoThreshold + 0.1],
    definedPoints.map(({ paretoK }) => paretoK),
  );
  const located = definedPoints.map((point) => ({
    ...point,
    x: point.line ?? point.row,
    y: Math.min(point.paretoK, maxK),
  }));
  return {
    points: located,
    xSpan: padInterval(getExtent(located.map(({ x }) => x)), 0.02),
    ySpan: padInterval([minK, maxK]),
  };
}

export function createParetoPlot(view: LooView): Plotter {
  const { points, xSpan, ySpan } = locateParetoPoints(view);
  const { paretoThreshold, maxParetoK } = view.report;
  const getCurve = (isFlagged: boolean): { xs: number[]; ys: number[] } => {
    const selected = points.filter(({ paretoK }) => paretoK > paretoThreshold === isFlagged);
    return { xs: selected.map(({ x }) => x), ys: selected.map(({ y }) => y) };
  };
  const limit = formatParetoK(paretoThreshold);
  return (theme) => ({
    x: { span: xSpan, title: points[0]?.line ? "Line" : "Observation", ticks: "whole" },
    y: { span: ySpan, title: "Pareto k" },
    layers: [
      createScatterLayer(getCurve(true), getSeriesColor(theme, 1), 5.5, { pointStyle: "triangle" }),
      createScatterLayer(getCurve(false), withOpacity(getSeriesColor(theme, 0), 0.8), points.length > 500 ? 1.5 : 3),
    ],
    annotations: [createRule("y", paretoThreshold, theme.secondaryText, `unreliable above ${limit}`)],
    description: `Pareto k by row. The highest is ${formatParetoK(maxParetoK)}, with ${formatCount(view.flaggedCount, "row")} above ${limit}.`,
  });
}

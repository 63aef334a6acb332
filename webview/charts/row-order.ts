import type { FitView } from "../../src/core/results/queries/fit";
import { formatInterval } from "../../src/core/results/summary-table";
import { formatCount } from "../../src/core/text/text";
import { getExtent, padInterval } from "./base/axes";
import { createScatterLayer } from "./base/layers";
import type { Plotter } from "./base/plot";
import { getSeriesColor, withOpacity } from "./base/theme";

export function createRowOrderPlot({ inOrder, outliers }: FitView, hasLines: boolean): Plotter {
  const locatedOutliers = outliers.filter((point) => point.line > 0);
  const outlierPoints = {
    xs: locatedOutliers.map((point) => point.line),
    ys: locatedOutliers.map(({ value }) => value),
  };
  return (theme) => ({
    x: {
      span: padInterval(getExtent(inOrder.xs, outlierPoints.xs), 0.02),
      title: hasLines ? "Line" : "Position",
      ticks: "whole",
    },
    y: { span: padInterval(getExtent(inOrder.ys, outlierPoints.ys)) },
    layers: [
      createScatterLayer(outlierPoints, getSeriesColor(theme, 1), 4.5, { pointStyle: "triangle" }),
      createScatterLayer(inOrder, withOpacity(getSeriesColor(theme, 0), 0.8), inOrder.xs.length > 500 ? 1.25 : 2.5),
    ],
    description: `The values in row order, from ${formatInterval(getExtent(inOrder.ys))}, with ${formatCount(locatedOutliers.length, "outlier")} marked.`,
  });
}

import type { ResidualsView } from "../../src/core/results/queries/residuals";
import { formatInterval } from "../../src/core/results/summary-table";
import { formatCount } from "../../src/core/text/text";
import { createRule } from "./base/annotations";
import { getExtent, padInterval } from "./base/axes";
import { createScatterLayer } from "./base/layers";
import type { Plotter } from "./base/plot";
import { getSeriesColor, withOpacity } from "./base/theme";

const AXIS_TITLES = {
  data: ["Fitted value", "Residual"],
  log: ["Fitted logarithm", "Residual of the logarithm"],
  pearson: ["Fitted value", "Pearson residual"],
};

export function createResidualsPlot({
  scale,
  isOrdinal,
  fitted,
  residuals,
  lines,
  outlierLines,
}: ResidualsView): Plotter {
  const outlierRows = outlierLines.map((line) => lines.indexOf(line)).filter((row) => row >= 0);
  const outliers = { xs: outlierRows.map((row) => fitted[row]), ys: outlierRows.map((row) => residuals[row]) };
  const [xTitle, yTitle] = AXIS_TITLES[scale];
  return (theme) => ({
    x: { span: padInterval(getExtent(fitted), 0.03), title: isOrdinal ? "Fitted level, counted from 0" : xTitle },
    y: { span: padInterval(getExtent([0], residuals)), title: yTitle },
    layers: [
      createScatterLayer(outliers, getSeriesColor(theme, 1), 5, { pointStyle: "triangle" }),
      createScatterLayer(
        { xs: fitted, ys: residuals },
        withOpacity(getSeriesColor(theme, 0), 0.65),
        fitted.length > 500 ? 1.25 : 2.5,
      ),
    ],
    annotations: [createRule("y", 0, theme.secondaryText)],
    description: `Residuals from ${formatInterval(getExtent(residuals))} against fitted values, with ${formatCount(outlierRows.length, "outlier")} marked.`,
  });
}

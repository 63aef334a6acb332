import type { Interval } from "../../src/core/math/order-statistics";
import type { Joint, JointMap } from "../../src/core/results/queries/joint";
import type { Curve } from "../../src/core/results/queries/plot-data";
import { formatPercent } from "../../src/core/text/numbers";
import { formatInteger, formatList } from "../../src/core/text/text";
import { getExtent } from "./base/axes";
import { createLineLayer, createPointLayer, createScatterLayer } from "./base/layers";
import type { Axis, Layer, Plotter } from "./base/plot";
import { type Theme, withOpacity } from "./base/theme";

/** The size of an edge's marginal density, as a fraction of the contour plot. */
const MARGINAL_FRACTION = 0.2;

export function createContourLayers({ contours }: JointMap, theme: Theme): Layer[] {
  return contours.map(({ line: curve }, index) =>
    createLineLayer(curve, withOpacity(theme.text, 0.85 - 0.15 * index), { borderWidth: 1.25 }),
  );
}

export function createJointAxes({ names, spans, logY }: JointMap): { x: Axis; y: Axis } {
  return {
    x: { span: spans[0], title: names[0] },
    y: { span: spans[1], title: logY ? `${names[1]} (log scale)` : names[1], ticks: logY ? "log" : undefined },
  };
}

export function formatContourLevels({ contours }: JointMap): string {
  return `The contours enclose about ${formatList(contours.map(({ mass }) => formatPercent(mass)))} of the probability.`;
}

export function createJointPlot({ map, draws, truth }: Joint): Plotter {
  const { spans, marginals, mode, marginalModes, names } = map;
  const [xSpan, ySpan] = spans;
  const addMarginalSpace = ([low, high]: Interval): Interval => [low, high + 1.1 * MARGINAL_FRACTION * (high - low)];
  const scaleToMargin = ({ ys }: Curve, [low, high]: Interval): number[] =>
    ys.map((y) => high + (MARGINAL_FRACTION * (high - low) * y) / getExtent(ys)[1]);
  const isInside = (_: number, i: number): boolean => draws.xs[i] <= xSpan[1] && draws.ys[i] <= ySpan[1];
  const { x, y } = createJointAxes(map);
  return (theme) => {
    const [blue, orange, green] = theme.palette;
    const modeLines = {
      xs: [marginalModes[0], marginalModes[0], NaN, xSpan[0], addMarginalSpace(xSpan)[1]],
      ys: [ySpan[0], addMarginalSpace(ySpan)[1], NaN, marginalModes[1], marginalModes[1]],
    };
    return {
      x: { ...x, span: addMarginalSpace(xSpan), tickSpan: xSpan },
      y: { ...y, span: addMarginalSpace(ySpan), tickSpan: ySpan },
      layers: [
        createPointLayer(mode, orange, { label: "Joint mode" }),
        createLineLayer(modeLines, orange, { label: "Marginal modes", borderWidth: 1, borderDash: [4, 3] }),
        ...(truth ? [createPointLayer(truth, green, { label: "Truth", pointStyle: "rectRot", pointRadius: 7 })] : []),
        ...createContourLayers(map, theme),
        createLineLayer({ xs: marginals[0].xs, ys: scaleToMargin(marginals[0], ySpan) }, blue, { label: "Marginals" }),
        createLineLayer({ xs: scaleToMargin(marginals[1], xSpan), ys: marginals[1].xs }, blue),
        createLineLayer(
          { xs: [xSpan[0], xSpan[1], xSpan[1]], ys: [ySpan[1], ySpan[1], ySpan[0]] },
          withOpacity(theme.text, 0.35),
          {
            borderWidth: 1,
          },
        ),
        createScatterLayer(
          { xs: draws.xs.filter(isInside), ys: draws.ys.filter(isInside) },
          withOpacity(blue, 0.4),
          1.5,
          {
            label: "Draws",
          },
        ),
      ],
      description: `The joint posterior of ${names[0]} and ${names[1]}, with ${formatInteger(draws.xs.length)} draws, and each marginal along an edge. ${formatContourLevels(map)}`,
    };
  };
}

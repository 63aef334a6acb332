import type { Point } from "chart.js";
import type { Interval } from "../../../src/core/math/order-statistics";
import type { Curve, Histogram } from "../../../src/core/results/queries/plot-data";
import type { ChainCurve } from "../../../src/core/results/queries/quantity";
import type { Layer } from "./plot";
import { getSeriesColor, type Theme, withOpacity } from "./theme";

const GOLDEN_RATIO_FRACTION = 0.6180339887;

function toPoints({ xs, ys }: Curve): Point[] {
  return xs.map((x, i) => ({ x, y: Number.isFinite(ys[i]) ? ys[i] : NaN }));
}

export function createLineLayer(curve: Curve, color: string, style: Partial<Layer> = {}): Layer {
  return {
    data: toPoints(curve),
    borderColor: color,
    backgroundColor: color,
    borderWidth: 1.75,
    pointStyle: "line",
    ...style,
  };
}

export function createAreaLayer(curve: Curve, color: string, style: Partial<Layer> = {}): Layer {
  return createLineLayer(curve, color, {
    fill: "origin",
    backgroundColor: withOpacity(color, 0.22),
    pointStyle: "rect",
    ...style,
  });
}

export function createScatterLayer(curve: Curve, color: string, radius: number, style: Partial<Layer> = {}): Layer {
  return createLineLayer(curve, color, {
    showLine: false,
    pointRadius: radius,
    pointStyle: "circle",
    pointBorderWidth: 0,
    ...style,
  });
}

export function createPointLayer([x, y]: [number, number], color: string, style: Partial<Layer> = {}): Layer {
  return createScatterLayer({ xs: [x], ys: [y] }, color, 5, style);
}

/** A histogram's outline between `low` and `high`. Bars of discrete values have gaps. */
export function computeHistogramOutline(
  { edges, centres, heights }: Histogram,
  [low, high]: Interval = [-Infinity, Infinity],
): Curve {
  const halfWidth = 0.38 * Math.min(...heights.map((_, bar) => edges[bar + 1] - edges[bar]));
  const corners = heights.flatMap((height, bar) => {
    if (centres) {
      const [left, right] = [centres[bar] - halfWidth, centres[bar] + halfWidth];
      return centres[bar] < low || centres[bar] > high
        ? []
        : [
            [left, 0],
            [left, height],
            [right, height],
            [right, 0],
          ];
    }
    const [left, right] = [Math.max(edges[bar], low), Math.min(edges[bar + 1], high)];
    return left < right
      ? [
          [left, height],
          [right, height],
        ]
      : [];
  });
  return { xs: corners.map(([x]) => x), ys: corners.map(([, y]) => y) };
}

export function createBarLayer(
  histogram: Histogram,
  color: string,
  opacity: number,
  bounds?: Interval,
  style: Partial<Layer> = {},
): Layer {
  return createAreaLayer(computeHistogramOutline(histogram, bounds), color, {
    borderWidth: 0,
    backgroundColor: withOpacity(color, opacity),
    ...style,
  });
}

/** One color per chain. With `highlightedChain`, the other chains are gray and drawn behind it. */
export function createChainLayers(
  lines: ChainCurve[],
  theme: Theme,
  style: Partial<Layer>,
  opacity: number,
  highlightedChain?: number,
): Layer[] {
  const ordered = lines.toSorted((a, b) => +(b.chain === highlightedChain) - +(a.chain === highlightedChain));
  return ordered.map((curve) => {
    const isBackground = highlightedChain !== undefined && curve.chain !== highlightedChain;
    return createLineLayer(
      curve,
      isBackground
        ? withOpacity(theme.text, 0.16)
        : withOpacity(getSeriesColor(theme, curve.chain), highlightedChain === undefined ? opacity : 1),
      style,
    );
  });
}

/** A horizontal interval and its median for each of `rows`, at y = 0, 1, 2, … */
export function createIntervalLayers(rows: { median: number; eti: Interval }[], color: string): Layer[] {
  const segments = joinCurves(rows.map(({ eti }, index) => ({ xs: eti, ys: [index, index] })));
  return [
    createScatterLayer({ xs: rows.map(({ median }) => median), ys: [...rows.keys()] }, color, 4.5),
    createLineLayer(segments, color, { borderWidth: 2.5 }),
  ];
}

/** One curve with a gap between each two of `curves`. */
export function joinCurves(curves: Curve[]): Curve {
  return { xs: curves.flatMap(({ xs }) => [...xs, NaN]), ys: curves.flatMap(({ ys }) => [...ys, NaN]) };
}

/** Shades the area between two curves. The two layers must stay adjacent. */
export function createBandLayers(low: Curve, high: Curve, color: string, opacity: number = 0.16): Layer[] {
  return [
    createLineLayer(high, color, { borderWidth: 0, fill: "+1", backgroundColor: withOpacity(color, opacity) }),
    createLineLayer(low, color, { borderWidth: 0 }),
  ];
}

/** From -0.5 to 0.5. A low-discrepancy jitter separates equal values, and is the same at every redraw. */
export function computeJitter(index: number): number {
  return ((0.5 + index * GOLDEN_RATIO_FRACTION) % 1) - 0.5;
}

import { extent } from "../../../src/core/math/arrays";
import type { Interval } from "../../../src/core/math/order-statistics";
import type { Curve, Histogram } from "../../../src/core/results/queries/plot-data";
import type { Axis } from "./plot";

/** Adds a margin of `fraction` on each side. An empty or zero-width interval gets a positive width. */
export function padInterval([low, high]: Interval, fraction: number = 0.05): Interval {
  if (!(low <= high)) return [0, 1];
  const margin = (high - low) * fraction || (low === high ? Math.abs(low) / 10 || 1 : 0);
  return [low - margin, high + margin];
}

export function getExtent(...lists: number[][]): Interval {
  return extent(lists.flat());
}

export const getXExtent = (lines: Curve[]): Interval => getExtent(...lines.map(({ xs }) => xs));

export const getYExtent = (lines: Curve[]): Interval => getExtent(...lines.map(({ ys }) => ys));

/** An axis of densities, from 0 to above the highest. */
export function createDensityAxis(...lists: number[][]): Axis {
  return {
    span: [0, 1.08 * getExtent(...lists)[1] || 1].map((end) => (Number.isFinite(end) ? end : 1)) as Interval,
    ticks: "none",
  };
}

export function createHistogramAxis({ edges, centres }: Histogram, title?: string): Axis {
  return {
    span: getExtent(edges),
    title,
    ticks: centres?.every(Number.isInteger) && Math.abs(centres[0]) < 1e9 ? "whole" : undefined,
  };
}

/** A density may have a pole at a bound, which must not flatten the bars. */
export function createHistogramDensityAxis({ heights }: Histogram, density?: Curve): Axis {
  const maxHeight = getExtent(heights)[1];
  return createDensityAxis(heights, density?.ys.map((y) => Math.min(y, 1.6 * maxHeight)) ?? []);
}

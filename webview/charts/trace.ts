import type { Interval } from "../../src/core/math/order-statistics";
import type { Trace } from "../../src/core/results/queries/quantity";
import { formatInterval } from "../../src/core/results/summary-table";
import { formatCount, formatInteger } from "../../src/core/text/text";
import { createBand, createRule } from "./base/annotations";
import { padInterval } from "./base/axes";
import { createChainLayers } from "./base/layers";
import type { Plotter } from "./base/plot";
import { withOpacity } from "./base/theme";

export function createTracePlot(
  name: string,
  { lines, rows, height }: Trace,
  burnIn: number,
  window?: Interval,
  highlightedChain?: number,
): Plotter {
  return (theme) => ({
    x: { span: window ?? [0, Math.max(rows, 1)], title: "Draw", ticks: "whole" },
    y: { span: padInterval(height) },
    layers: createChainLayers(lines, theme, { borderWidth: 1, parsing: false }, 0.62, highlightedChain),
    annotations: [
      createBand("x", [0, burnIn], withOpacity(theme.background, 0.68), true),
      createRule("x", burnIn, theme.text, undefined, false),
    ],
    description: `Trace of ${name}: ${formatCount(lines.length, "chain")} of ${formatCount(rows, "draw")}, with a burn-in of ${formatInteger(burnIn)}. The kept draws run from ${formatInterval(height)}.`,
  });
}

import type { ChainCurve } from "../../src/core/results/queries/quantity";
import { formatInterval } from "../../src/core/results/summary-table";
import { getExtent, getXExtent, getYExtent, padInterval } from "./base/axes";
import { createChainLayers } from "./base/layers";
import { createEmptyPlot, NO_DRAWS, type Plotter } from "./base/plot";

export function createRunningMeanPlot(name: string, lines: ChainCurve[]): Plotter {
  if (!Number.isFinite(getYExtent(lines)[0])) return createEmptyPlot(name, NO_DRAWS);
  const afterTransient = lines.map(({ xs, ys }) => ({ xs, ys: ys.slice(Math.floor(ys.length / 25)) }));
  return (theme) => ({
    x: { span: [0, Math.max(1, getXExtent(lines)[1])], title: "Kept draws", ticks: "whole" },
    y: { span: padInterval(getYExtent(afterTransient), 0.15) },
    layers: createChainLayers(lines, theme, { borderWidth: 1.5 }, 1),
    description: `Running mean of ${name}. The chains end at ${formatInterval(getExtent(lines.map(({ ys }) => ys[ys.length - 1])))}.`,
  });
}

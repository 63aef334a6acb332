import type { Autocorrelation } from "../../src/core/results/queries/quantity";
import { formatToDecimalExponent } from "../../src/core/text/numbers";
import { createBand } from "./base/annotations";
import { getXExtent, getYExtent } from "./base/axes";
import { createChainLayers } from "./base/layers";
import { createEmptyPlot, NO_DIAGNOSTIC, type Plotter } from "./base/plot";
import { withOpacity } from "./base/theme";

export function createAutocorrelationPlot(
  name: string,
  { lines, noise }: Autocorrelation,
  highlightedChain?: number,
): Plotter {
  if (lines.length === 0) return createEmptyPlot(name, NO_DIAGNOSTIC);
  const firstLags = lines.map(({ ys }) => formatToDecimalExponent(ys[1], -2)).slice(0, 8);
  return (theme) => ({
    x: { span: [0, Math.max(1, getXExtent(lines)[1])], title: "Lag", ticks: "whole" },
    y: { span: [Math.max(-1, Math.min(-0.15, -noise, getYExtent(lines)[0]) - 0.05), 1] },
    layers: createChainLayers(lines, theme, { borderWidth: 1.25 }, 0.85, highlightedChain),
    annotations: [createBand("y", [-noise, noise], withOpacity(theme.text, 0.16))],
    description: `Autocorrelation of ${name}. At lag 1 the chains have ${firstLags.join(", ")}.`,
  });
}

import type { Forest } from "../../src/core/results/queries/diagnostics";
import { formatInterval } from "../../src/core/results/summary-table";
import { createRule } from "./base/annotations";
import { getExtent, padInterval } from "./base/axes";
import { createIntervalLayers } from "./base/layers";
import type { Plotter } from "./base/plot";
import { getSeriesColor } from "./base/theme";

export function createForestPlot(title: string, rows: Forest["rows"], reference?: number): Plotter {
  const references = reference === undefined ? [] : [reference];
  return (theme) => ({
    x: { span: padInterval(getExtent(references, ...rows.map(({ eti }) => eti))), title },
    y: { span: [-0.6, rows.length - 0.4], names: rows.map(({ name }) => name) },
    layers: createIntervalLayers(rows, getSeriesColor(theme, 0)),
    annotations: references.map((value) => createRule("x", value, theme.secondaryText)),
    description: `Intervals of ${title}. ${rows.map(({ name, eti }) => `${name}: ${formatInterval(eti)}`).join("; ")}.`,
  });
}

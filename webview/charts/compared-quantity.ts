import type { ComparedQuantity } from "../../src/core/results/comparison/comparison-view";
import { formatInterval } from "../../src/core/results/summary-table";
import { getExtent, padInterval } from "./base/axes";
import { createAreaLayer, createBarLayer, createLineLayer, createPointLayer } from "./base/layers";
import type { Plotter } from "./base/plot";
import { getSeriesColor, withOpacity } from "./base/theme";

/** The height of one run's interval row, as a share of the highest density. */
const ROW_HEIGHT = 0.14;

/** Each run's density, overlaid, and under them each run's interval and median. */
export function createComparedQuantityPlot({ name, marginals }: ComparedQuantity, runNames: string[]): Plotter {
  const maxHeight = Math.max(
    // A density may have a pole at a bound.
    ...marginals.map(({ density, histogram }) => {
      const barHeight = getExtent(histogram.heights)[1];
      return density ? Math.min(getExtent(density.ys)[1], 1.6 * barHeight) : barHeight;
    }),
  );
  const height = maxHeight > 0 ? maxHeight : 1;
  return (theme) => ({
    x: { span: padInterval(getExtent(...marginals.flatMap(({ histogram, eti }) => [histogram.edges, eti])), 0.02) },
    y: { span: [-(marginals.length + 0.7) * ROW_HEIGHT * height, 1.06 * height], ticks: "none" },
    layers: marginals.flatMap(({ run, density, histogram, median, eti }, index) => {
      const color = getSeriesColor(theme, run);
      const y = -(index + 1) * ROW_HEIGHT * height;
      const style = { label: runNames[run], backgroundColor: withOpacity(color, 0.16) };
      return [
        createPointLayer([median, y], color, { pointRadius: 4 }),
        createLineLayer({ xs: eti, ys: [y, y] }, color, { borderWidth: 2.5 }),
        density
          ? createAreaLayer(density, color, style)
          : createBarLayer(histogram, color, 0.4, undefined, { label: style.label }),
      ];
    }),
    description: `The posterior of ${name} in each run. ${marginals.map(({ run, eti }) => `${runNames[run]}: ${formatInterval(eti)}`).join("; ")}.`,
  });
}

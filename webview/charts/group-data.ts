import type { GroupData } from "../../src/core/results/queries/group-data";
import { formatInterval } from "../../src/core/results/summary-table";
import { getExtent, padInterval } from "./base/axes";
import { computeJitter, createIntervalLayers, createScatterLayer } from "./base/layers";
import type { Plotter } from "./base/plot";
import { getSeriesColor, withOpacity } from "./base/theme";

const JITTER_HEIGHT = 0.6;

export function createGroupDataPlot({ subject, meaning, groups }: GroupData): Plotter {
  const points = {
    xs: groups.flatMap(({ values }) => values),
    ys: groups.flatMap(({ values }, row) => values.map((_, index) => row + JITTER_HEIGHT * computeJitter(index))),
  };
  return (theme) => ({
    x: { span: padInterval(getExtent(points.xs, ...groups.map(({ eti }) => eti))), title: subject },
    y: { span: [-0.6, groups.length - 0.4], names: groups.map(({ label }) => label) },
    layers: [
      ...createIntervalLayers(groups, theme.text),
      createScatterLayer(points, withOpacity(getSeriesColor(theme, 0), 0.55), points.xs.length > 300 ? 1.5 : 2.5),
    ],
    description: `The ${meaning} of ${subject} by group. ${groups.map(({ label, eti }) => `${label}: ${formatInterval(eti)}`).join("; ")}.`,
  });
}

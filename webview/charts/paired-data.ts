import { mean } from "../../src/core/math/moments";
import type { PairedValues } from "../../src/core/models/groups/group-data";
import { formatCount, formatInteger } from "../../src/core/text/text";
import { getExtent, padInterval } from "./base/axes";
import { createLineLayer, createScatterLayer } from "./base/layers";
import type { Plotter } from "./base/plot";
import { getSeriesColor, withOpacity } from "./base/theme";

export function createPairedDataPlot({ labels, values: [first, second] }: PairedValues): Plotter {
  const segments = {
    xs: first.flatMap((value, row) => [value, second[row], NaN]),
    ys: first.flatMap(() => [0, 1, NaN]),
  };
  const increaseCount = first.filter((value, row) => second[row] > value).length;
  const opacity = first.length > 60 ? 0.25 : 0.55;
  return (theme) => ({
    x: { span: padInterval(getExtent(first, second)) },
    y: { span: [-0.2, 1.2], names: labels },
    layers: [
      createLineLayer({ xs: [mean(first), mean(second)], ys: [0, 1] }, theme.text, {
        borderWidth: 2.5,
        pointRadius: 4,
        pointStyle: "circle",
      }),
      createScatterLayer(segments, withOpacity(getSeriesColor(theme, 0), opacity), 2.5, {
        showLine: true,
        borderWidth: 1,
      }),
    ],
    description: `${labels[1]} exceeds ${labels[0]} in ${formatInteger(increaseCount)} of ${formatCount(first.length, "pair")}.`,
  });
}

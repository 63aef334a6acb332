import type { SurvivalCurvesView } from "../../src/core/results/queries/survival-curves";
import { formatCount } from "../../src/core/text/text";
import { getExtent, padInterval } from "./base/axes";
import { createBandLayers, createLineLayer, createScatterLayer } from "./base/layers";
import type { Plotter } from "./base/plot";
import { getSeriesColor } from "./base/theme";

export function createSurvivalPlot({ responseLabel, series }: SurvivalCurvesView): Plotter {
  const [min, max] = getExtent(...series.map(({ fitted }) => fitted.times));
  const span = padInterval([min, max], 0.02);
  return (theme) => ({
    x: { span, title: responseLabel },
    y: { span: [-0.02, 1.02], title: "Share that exceeds it" },
    layers: series.flatMap(({ label, kaplanMeier, censored, fitted: { times, estimates } }, index) => {
      const color = getSeriesColor(theme, index);
      const heights = [1, ...kaplanMeier.survival];
      // The estimate is undefined beyond the group's last value.
      const end = getExtent(kaplanMeier.times, censored.times)[1];
      const steps = {
        xs: [span[0], ...kaplanMeier.times.flatMap((time) => [time, time]), end],
        ys: heights.flatMap((height) => [height, height]),
      };
      const [low, high] = [0, 1].map((bound) => ({ xs: times, ys: estimates.map(({ eti }) => eti[bound]) }));
      return [
        createLineLayer({ xs: times, ys: estimates.map(({ median }) => median) }, color, { label, borderWidth: 2.25 }),
        createScatterLayer({ xs: censored.times, ys: censored.survival }, color, 4, {
          pointStyle: "cross",
          pointBorderWidth: 1.25,
        }),
        createLineLayer(steps, color, { borderWidth: 1 }),
        ...createBandLayers(low, high, color),
      ];
    }),
    description: `The share of ${responseLabel} that exceeds each value, fitted and by Kaplan–Meier, for ${formatCount(series.length, "group")}.`,
  });
}

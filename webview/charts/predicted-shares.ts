import type {
  CalibrationView,
  PredictedShare,
  ResponseFrequenciesView,
} from "../../src/core/results/queries/predicted-shares";
import { formatCount, formatInteger } from "../../src/core/text/text";
import { getExtent, padInterval } from "./base/axes";
import { createLineLayer, createScatterLayer, joinCurves } from "./base/layers";
import type { Plotter } from "./base/plot";
import { getSeriesColor, withOpacity } from "./base/theme";

const EXPECTED_STYLE = { borderWidth: 7, label: "Expected by the model" };

function describeAgreement(shares: PredictedShare[], noun: string): string {
  const outside = shares.filter(({ observed, interval: [low, high] }) => observed < low || observed > high);
  return `In ${formatInteger(outside.length)} of ${formatCount(shares.length, noun)}, the observed share is outside the expected range.`;
}

const listShareValues = (shares: PredictedShare[]): number[] =>
  shares.flatMap(({ observed, predicted, interval }) => [observed, predicted, ...interval]);

export function createCalibrationPlot({ responseLabel, bins }: CalibrationView): Plotter {
  const span = padInterval(getExtent(listShareValues(bins)));
  const ranges = joinCurves(bins.map(({ predicted, interval }) => ({ xs: [predicted, predicted], ys: interval })));
  const points = { xs: bins.map(({ predicted }) => predicted), ys: bins.map(({ observed }) => observed) };
  return (theme) => ({
    x: { span, title: `Fitted probability of ${responseLabel}` },
    y: { span, title: "Observed share" },
    layers: [
      createScatterLayer(points, getSeriesColor(theme, 0), 4, { label: "Observed" }),
      createLineLayer(ranges, withOpacity(theme.text, 0.25), EXPECTED_STYLE),
      createLineLayer({ xs: span, ys: span }, theme.secondaryText, { borderWidth: 1, borderDash: [4, 3] }),
    ],
    description: `Calibration of ${responseLabel}. ${describeAgreement(bins, "bin")}`,
  });
}

export function createFrequenciesPlot({ responseLabel, bars }: ResponseFrequenciesView): Plotter {
  const ranges = joinCurves(bars.map(({ interval }, index) => ({ xs: interval, ys: [index, index] })));
  const points = { xs: bars.map(({ observed }) => observed), ys: [...bars.keys()] };
  return (theme) => ({
    x: { span: padInterval(getExtent([0], listShareValues(bars)), 0.02), title: "Share of the observations" },
    y: { span: [-0.6, bars.length - 0.4], names: bars.map(({ label }) => label), title: responseLabel },
    layers: [
      createScatterLayer(points, getSeriesColor(theme, 0), 4, { label: "Observed" }),
      createLineLayer(ranges, withOpacity(theme.text, 0.25), EXPECTED_STYLE),
    ],
    description: `Frequencies of ${responseLabel}. ${describeAgreement(bars, "row")}`,
  });
}

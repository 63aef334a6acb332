import type { UnitEffectsView } from "../../src/core/results/queries/coefficients";
import { formatInterval } from "../../src/core/results/summary-table";
import { formatCount } from "../../src/core/text/text";
import { createRule } from "./base/annotations";
import { getExtent, padInterval } from "./base/axes";
import { createLineLayer, createScatterLayer, joinCurves } from "./base/layers";
import type { Plotter } from "./base/plot";
import { getSeriesColor, withOpacity } from "./base/theme";

export const MAX_NAMED_UNITS = 40;

export function createUnitEffectsPlot({ groupName, columnName, units: ascending }: UnitEffectsView): Plotter {
  const isNamed = ascending.length <= MAX_NAMED_UNITS;
  // An axis of names runs downwards. Either way, the largest effect is at the top.
  const units = isNamed ? ascending.toReversed() : ascending;
  const ys = [...units.keys()];
  const [medians, rawEffects] = [units.map(({ median }) => median), units.map(({ raw }) => raw)];
  const finiteRawEffects = rawEffects.filter(Number.isFinite);
  const radius = isNamed ? 3.5 : 1.5;
  const subject = columnName === "Intercept" ? `Effect of each ${groupName}` : `Change in the effect of ${columnName}`;
  return (theme) => {
    const color = getSeriesColor(theme, 0);
    const rawLayer = createScatterLayer({ xs: rawEffects, ys }, getSeriesColor(theme, 1), radius + 0.5, {
      label: "From its own rows alone",
      pointStyle: "crossRot",
      pointBorderWidth: isNamed ? 1.5 : 1,
    });
    const intervals = joinCurves(units.map(({ eti }, index) => ({ xs: eti, ys: [index, index] })));
    return {
      x: { span: padInterval(getExtent([0], finiteRawEffects, ...units.map(({ eti }) => eti))), title: subject },
      y: {
        span: [-0.6, units.length - 0.4],
        ...(isNamed ? { names: units.map(({ label }) => label) } : { ticks: "none" }),
      },
      layers: [
        createScatterLayer({ xs: medians, ys }, color, radius, { label: "Fitted" }),
        ...(finiteRawEffects.length > 0 ? [rawLayer] : []),
        createLineLayer(intervals, withOpacity(color, isNamed ? 1 : 0.45), { borderWidth: isNamed ? 1.75 : 1 }),
      ],
      annotations: [createRule("x", 0, theme.secondaryText)],
      description: `${subject}, for ${formatCount(units.length, "unit")}. The medians range from ${formatInterval(getExtent(medians))}.`,
    };
  };
}

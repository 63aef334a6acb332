import type { StepsView } from "../../src/core/results/queries/teaching";
import { createRule } from "./base/annotations";
import { createDensityAxis, getExtent, padInterval } from "./base/axes";
import { createAreaLayer } from "./base/layers";
import type { Plotter } from "./base/plot";
import { getSeriesColor } from "./base/theme";

export function createConditionalPlot({ conditional, step }: StepsView): Plotter {
  return (theme) => ({
    x: { span: padInterval(getExtent(conditional.xs), 0.02), title: step.drawn === "mu" ? "μ" : "σ²" },
    y: createDensityAxis(conditional.ys),
    layers: [createAreaLayer(conditional, getSeriesColor(theme, 1))],
    annotations: [createRule("x", step.value, theme.text, undefined, false)],
    description: `The conditional ${step.formulas[2]}, from which ${step.outcome} was drawn.`,
  });
}

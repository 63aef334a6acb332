import type { ChartDataset, Point } from "chart.js";
import type { AnnotationOptions } from "chartjs-plugin-annotation";
import type { Interval } from "../../../src/core/math/order-statistics";
import type { Theme } from "./theme";

export interface Axis {
  span: Interval;
  title?: string;
  /** "log" if values are base-10 logarithms; "none" for a density, which has no tick labels. */
  ticks?: "whole" | "log" | "none";
  /** The range of the ticks, if narrower than `span`. */
  tickSpan?: Interval;
  /** Names for the values 0, 1, 2, …. */
  names?: string[];
}

export type Layer = ChartDataset<"line", Point[]>;

export interface Plot {
  x: Axis;
  y: Axis;
  /** The first is drawn on top. Those with a label appear in the legend. */
  layers: Layer[];
  annotations?: AnnotationOptions[];
  /** The text alternative, for screen readers. */
  description: string;
}

export type Plotter = (theme: Theme) => Plot;

export const NO_DRAWS = "No finite kept draws";

export const NO_DIAGNOSTIC = "None: the draws are\nconstant, too few\nor not finite";

/** A placeholder that displays `reason`. */
export function createEmptyPlot(name: string, reason: string): Plotter {
  return ({ secondaryText, font }) => ({
    x: { span: [0, 1], ticks: "none" },
    y: { span: [0, 1], ticks: "none" },
    layers: [],
    annotations: [
      { type: "label", content: reason.split("\n"), color: secondaryText, font: { family: font, size: 11 } },
    ],
    description: `There is nothing to draw for ${name}: ${reason.replaceAll("\n", " ")}.`,
  });
}

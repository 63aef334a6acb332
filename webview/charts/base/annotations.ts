import type { AnnotationOptions } from "chartjs-plugin-annotation";
import type { Interval } from "../../../src/core/math/order-statistics";

export function createRule(
  axis: "x" | "y",
  value: number,
  color: string,
  label?: string,
  isDashed: boolean = true,
): AnnotationOptions {
  return {
    type: "line",
    scaleID: axis,
    value,
    borderColor: color,
    borderWidth: isDashed ? 1 : 1.5,
    borderDash: isDashed ? [4, 3] : [],
    label: {
      display: label !== undefined,
      content: label ?? "",
      position: "start",
      backgroundColor: "transparent",
      color: color,
      font: { size: 11, weight: "normal" },
      padding: 2,
      xAdjust: axis === "x" ? 3.2 * (label?.length ?? 0) + 6 : 0,
      yAdjust: axis === "y" ? -8 : 0,
    },
  };
}

export function createBand(
  axis: "x" | "y",
  [low, high]: Interval,
  color: string,
  isOnTop: boolean = false,
): AnnotationOptions {
  return {
    type: "box",
    [`${axis}Min`]: low,
    [`${axis}Max`]: high,
    backgroundColor: color,
    borderWidth: 0,
    drawTime: isOnTop ? "afterDatasetsDraw" : "beforeDatasetsDraw",
  };
}

import type { TargetedPointerEvent, VNode } from "preact";
import { useRef } from "preact/hooks";
import { clamp } from "../../../src/core/math/arrays";
import type { Interval } from "../../../src/core/math/order-statistics";
import type { PlotArea } from "../../charts/base/chart-canvas";

/** A value on a chart's x-axis that the user can drag. */
export interface HandleProps {
  label: string;
  value: number;
  limits: Interval;
  /** The increment of an arrow key. Shift or a Page key multiplies it by 10. */
  step: number;
  isHollow?: boolean;
  onMove(value: number): void;
  onRelease(): void;
}

const KEY_STEPS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageDown: -10,
  PageUp: 10,
  Home: -Infinity,
  End: Infinity,
};

/** An element over the canvas, so that it is focusable and has the slider role. */
export function Handle({
  label,
  value,
  limits,
  step,
  isHollow,
  onMove,
  onRelease,
  area,
}: HandleProps & { area: PlotArea }): VNode {
  const hasMoved = useRef(false);
  const [min, max] = area.xSpan;

  function moveTo(target: number): void {
    hasMoved.current = true;
    onMove(clamp(target, ...limits));
  }

  function releaseHandle(): void {
    if (hasMoved.current) onRelease();
    hasMoved.current = false;
  }

  function handlePointerMove({ currentTarget, pointerId, clientX }: TargetedPointerEvent<HTMLElement>): void {
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    const offset = clientX - (currentTarget.parentElement as HTMLElement).getBoundingClientRect().left - area.left;
    moveTo(min + clamp(offset / area.width, 0, 1) * (max - min));
  }

  function handleKeyDown(event: KeyboardEvent): void {
    if (!(event.key in KEY_STEPS)) return;
    event.preventDefault();
    moveTo(value + KEY_STEPS[event.key] * (event.shiftKey ? 10 : 1) * step);
  }

  // A value outside the axis is displayed dimmed at the nearest end, where it can still be dragged.
  const left = area.left + area.width * clamp((value - min) / (max - min), 0, 1);
  return (
    <div
      class={`handle${isHollow ? " hollow" : ""}${value < min || value > max ? " out-of-range" : ""}`}
      style={{ left: `${left}px`, top: `${area.top}px`, height: `${area.height}px` }}
      role="slider"
      tabIndex={0}
      title={`${label}: drag it, or use the arrow keys`}
      aria-label={label}
      aria-valuenow={value}
      aria-valuemin={limits[0]}
      aria-valuemax={limits[1]}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={handlePointerMove}
      onLostPointerCapture={releaseHandle}
      onKeyDown={handleKeyDown}
      onKeyUp={({ key }) => key in KEY_STEPS && releaseHandle()}
      onBlur={releaseHandle}
    />
  );
}

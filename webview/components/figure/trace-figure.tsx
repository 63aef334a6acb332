import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { clamp } from "../../../src/core/math/arrays";
import type { Interval } from "../../../src/core/math/order-statistics";
import { formatInteger } from "../../../src/core/text/text";
import { createTracePlot } from "../../charts/trace";
import { createBurnInChange, getBurnIn, getMaxRowCount } from "../../state/burn-in";
import { useMemory } from "../../state/memory";
import { commitPreview, getDisplayedRequest, getEditedRequest, previewChange } from "../../state/request";
import { useQuery } from "../../state/use-query";
import { Figure, ToolButton } from "./figure";
import type { HandleProps } from "./handle";

const MIN_ZOOM_ROW_COUNT = 10;

/** A trace with its burn-in marker. All traces of one analysis share a zoom. */
export function TraceFigure({ name, highlightedChain }: { name: string; highlightedChain?: number }): VNode {
  const elementRef = useRef<HTMLElement>(null);
  const [storedZoom, setZoom] = useMemory<Interval>("zoom");
  const rowCount = getMaxRowCount();
  // A zoom beyond the draws is left over from a longer run.
  const zoom = storedZoom && storedZoom[0] < rowCount ? storedZoom : undefined;
  const [from, to] = zoom ?? [0, rowCount];
  const pixels = clamp(50 * Math.round(window.innerWidth / 150), 100, 300);
  const queryState = useQuery("trace", { name, also: highlightedChain, window: zoom, pixels }, { elementRef });
  const { result } = queryState;
  const burnIn = getBurnIn(getDisplayedRequest());

  function zoomTo([start, end]: Interval): void {
    const width = Math.max(end - start, MIN_ZOOM_ROW_COUNT);
    const offset = Math.max(0, Math.min((start + end - width) / 2, rowCount - width));
    setZoom(width >= rowCount ? undefined : [Math.round(offset), Math.round(offset + width)]);
  }

  /** Moves each end of the window by a fraction of its width. */
  const shiftWindow = (startShift: number, endShift: number): void =>
    zoomTo([from + startShift * (to - from), to + endShift * (to - from)]);

  const marker: HandleProps = {
    label: "Burn-in",
    value: burnIn,
    limits: [0, Math.max(0, rowCount - 1)],
    step: 10 ** Math.max(0, Math.floor(Math.log10((to - from) / 100))),
    onMove: (value) => previewChange(createBurnInChange(getDisplayedRequest(), Math.round(value))),
    onRelease: () => void commitPreview(createBurnInChange(getEditedRequest(), getBurnIn(getDisplayedRequest()))),
  };
  const tools = (
    <>
      {zoom && (
        <>
          <ToolButton label="Earlier draws" onClick={() => shiftWindow(-0.5, -0.5)}>
            ‹
          </ToolButton>
          <ToolButton label="Later draws" onClick={() => shiftWindow(0.5, 0.5)}>
            ›
          </ToolButton>
          <ToolButton label="Show all draws" onClick={() => setZoom(undefined)}>
            All
          </ToolButton>
          <ToolButton label="Zoom out" onClick={() => shiftWindow(-0.5, 0.5)}>
            −
          </ToolButton>
        </>
      )}
      <ToolButton label="Zoom in, or drag across the chart" onClick={() => shiftWindow(0.25, -0.25)}>
        +
      </ToolButton>
    </>
  );
  // The chart's burn-in and zoom are those of `result`, so each change draws once; the marker moves at once.
  return (
    <Figure
      title={`Trace, burn-in ${formatInteger(burnIn)}`}
      size="small"
      subject={name}
      plot={({ data, params, request }) =>
        createTracePlot(params.name, data, getBurnIn(request), params.window, params.also)
      }
      args={result && [result]}
      queryState={queryState}
      elementRef={elementRef}
      handles={[marker]}
      tools={tools}
      onZoom={zoomTo}
      onDoubleClick={() => setZoom(undefined)}
    />
  );
}

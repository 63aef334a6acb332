import { type Signal, useSignal } from "@preact/signals";
import { type ComponentChildren, createContext, type RefObject, type VNode } from "preact";
import { useContext, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Interval } from "../../../src/core/math/order-statistics";
import { PICTURE_FORMATS, type PictureFormat } from "../../../src/protocol/view";
import { ChartCanvas, type PlotArea } from "../../charts/base/chart-canvas";
import type { Plotter } from "../../charts/base/plot";
import { getMetadata } from "../../state/analysis";
import { host } from "../../state/host";
import { theme } from "../../state/theme";
import type { QueryState } from "../../state/use-query";
import type { QueryName } from "../../../src/core/results/queries/queries";
import { ErrorMessage } from "../error-message";
import { Handle, type HandleProps } from "./handle";

/** The label of the one group that the figures below plot, for their titles. */
export const PlottedGroupContext = createContext<string | undefined>(undefined);

export interface FigureOptions {
  title: string;
  size?: "small" | "medium" | "tall" | "large";
  /** In pixels. Overrides `size`. */
  height?: number;
  /** Prefixes the title of a saved picture. The default is the analysis's title. */
  subject?: string;
  /** Replaces `title` in a saved picture. */
  pictureTitle?: string;
}

interface FigureProps<Args extends readonly unknown[]> extends FigureOptions {
  /** The chart is `plot(...args)`. It is redrawn when an element of `args` changes, and blank while `args` is undefined. */
  plot(...args: Args): Plotter;
  args: Args | undefined;
  /** The query behind `args`, whose error is displayed instead of the chart. */
  queryState?: Pick<QueryState<QueryName>, "error" | "retry">;
  elementRef?: RefObject<HTMLElement | null>;
  handles?: HandleProps[];
  tools?: ComponentChildren;
  /** A control in the caption that chooses what is plotted. */
  selector?: ComponentChildren;
  onZoom?(xSpan: Interval): void;
  /** `position` is in pixels, like `area`. */
  onClick?(position: [number, number], area: PlotArea): void;
  onDoubleClick?(): void;
}

export function ToolButton({ label, onClick, children }: { label: string; onClick(): void; children: string }): VNode {
  return (
    <button class="tool" title={label} aria-label={label} onClick={onClick}>
      {children}
    </button>
  );
}

/** Separate from `Figure`, so that a new layout renders only the handles. */
function Handles({ handles, area }: { handles: HandleProps[]; area: Signal<PlotArea | undefined> }): VNode {
  const { value: plotArea } = area;
  return <>{plotArea && handles.map((handle) => <Handle key={handle.label} {...handle} area={plotArea} />)}</>;
}

/** A chart with its caption, text alternative, toolbar and handles. It follows the theme. */
export function Figure<Args extends readonly unknown[]>(props: FigureProps<Args>): VNode {
  const { size = "medium", height, plot, args, queryState, handles } = props;
  const group = useContext(PlottedGroupContext);
  const appendGroup = (text: string): string => (group === undefined ? text : `${text} (${group})`);
  const title = appendGroup(props.title);
  const canvasRef = useRef<HTMLCanvasElement>(null);
  const chartRef = useRef<ChartCanvas | undefined>(undefined);
  const latestProps = useRef(props);
  latestProps.current = props;
  const area = useSignal<PlotArea>();
  const chartPlot = useMemo(() => args && plot(...args)(theme.value), [theme.value, ...(args ?? [])]);

  useLayoutEffect(() => {
    if (!chartPlot) return;
    chartRef.current ??= new ChartCanvas(canvasRef.current as HTMLCanvasElement, {
      onLayout: (plotArea) => (area.value = plotArea),
      onZoom: props.onZoom && ((xSpan) => latestProps.current.onZoom?.(xSpan)),
    });
    chartRef.current.draw(chartPlot, theme.peek());
  }, [chartPlot]);
  useLayoutEffect(() => () => chartRef.current?.destroy(), []);

  async function savePicture(format: PictureFormat): Promise<void> {
    const { clientWidth, clientHeight } = canvasRef.current as HTMLCanvasElement;
    const name = `${props.subject ?? getMetadata().title} – ${appendGroup(props.pictureTitle ?? props.title)}`;
    const { renderPicture } = await import("../../charts/base/picture");
    if (args) host.savePicture(name, renderPicture(plot(...args), name, clientHeight / clientWidth, format));
  }

  return (
    <figure ref={props.elementRef}>
      <figcaption>
        {props.selector}
        <span>{title}</span>
        <span class="tools">
          {props.tools}
          {PICTURE_FORMATS.map((format) => (
            <ToolButton label={`Save ${title} as ${format.toUpperCase()}`} onClick={() => void savePicture(format)}>
              {format.toUpperCase()}
            </ToolButton>
          ))}
        </span>
      </figcaption>
      {queryState?.error !== undefined && <ErrorMessage message={queryState.error} onRetry={queryState.retry} />}
      <div
        class={`frame ${size}${props.onClick ? " clickable" : ""}`}
        style={{ height: height && `${height}px` }}
        hidden={queryState?.error !== undefined}
        onClick={({ offsetX, offsetY }) => area.value && props.onClick?.([offsetX, offsetY], area.value)}
        onDblClick={props.onDoubleClick}
      >
        <canvas ref={canvasRef} role="img" aria-label={chartPlot?.description ?? title} />
        {handles && <Handles handles={handles} area={area} />}
      </div>
    </figure>
  );
}

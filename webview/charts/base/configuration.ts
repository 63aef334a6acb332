import {
  Chart,
  type ChartOptions,
  Filler,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  type Scale,
  Title,
} from "chart.js";
import annotation from "chartjs-plugin-annotation";
import zoom from "chartjs-plugin-zoom";
import type { Theme } from "./theme";
import type { Axis, Plot } from "./plot";
import { getAxisOrigin, createTicks, formatOffsetTitle } from "./ticks";

Chart.register(LineController, LineElement, PointElement, LinearScale, Filler, Legend, Title, annotation, zoom);

const CHARACTER_WIDTH = 6.5;

/** Keeps both ends, since long names tend to differ at their end. */
function truncateMiddle(text: string, pixels: number): string {
  const maxLength = Math.max(6, Math.floor(pixels / CHARACTER_WIDTH));
  return text.length <= maxLength
    ? text
    : `${text.slice(0, maxLength >> 1)}…${text.slice(1 - (maxLength - (maxLength >> 1)))}`;
}

/** `maxTitleLength` is in pixels. */
function createScaleOptions(
  axis: Axis,
  isHorizontal: boolean,
  { secondaryText, grid, font }: Theme,
  maxTitleLength: number,
): object {
  const labels = new Map<number, string>();
  const origin = getAxisOrigin(axis);
  const title = origin === 0 ? axis.title : formatOffsetTitle(origin, axis.title);
  const text = { color: secondaryText, font: { family: font, size: 11 } };
  return {
    type: "linear",
    min: axis.span[0],
    max: axis.span[1],
    reverse: axis.names !== undefined && !isHorizontal,
    display: axis.ticks !== "none" || isHorizontal,
    title: {
      ...text,
      display: title !== undefined,
      text: truncateMiddle(title ?? "", maxTitleLength),
      padding: 1,
    },
    grid: { color: grid, drawTicks: false },
    border: { color: grid },
    afterBuildTicks(scale: Scale) {
      const pixels = isHorizontal ? scale.maxWidth - 10 : scale.chart.height - 35;
      const [low, high] = axis.tickSpan ?? [scale.min, scale.max];
      const ticks = createTicks(axis, [low - origin, high - origin], pixels, isHorizontal).map(({ value, label }) => ({
        value: value + origin,
        label,
      }));
      const namePixels = isHorizontal ? (0.7 * pixels) / ticks.length : 0.36 * scale.chart.width;
      for (const { value, label } of ticks) labels.set(value, axis.names ? truncateMiddle(label, namePixels) : label);
      scale.ticks = ticks.map(({ value }) => ({ value }));
    },
    ticks: { ...text, autoSkip: false, maxRotation: 0, padding: 4, callback: (value: number) => labels.get(value) },
  };
}

export function createChartOptions(
  { x, y, layers, annotations = [] }: Plot,
  theme: Theme,
  size: { width: number; height: number },
): ChartOptions<"line"> {
  return {
    animation: false,
    maintainAspectRatio: false,
    events: [],
    layout: { padding: { top: 6, right: 6 } },
    elements: { point: { radius: 0 }, line: { borderJoinStyle: "bevel" } },
    scales: {
      x: createScaleOptions(x, true, theme, size.width * (y.names ? 0.6 : 0.9)),
      y: createScaleOptions(y, false, theme, size.height - 20),
    },
    plugins: {
      legend: {
        display: layers.some(({ label }) => label),
        position: "bottom",
        labels: {
          filter: ({ text }) => Boolean(text),
          usePointStyle: true,
          boxHeight: 7,
          padding: 8,
          color: theme.secondaryText,
          font: { family: theme.font, size: 11 },
        },
      },
      annotation: {
        annotations: annotations,
        common: { drawTime: "afterDatasetsDraw" },
        animations: { numbers: { duration: 0 } },
      } as object,
    },
  };
}

import { BasicPlatform, Chart, type ChartItem } from "chart.js";
import { clamp } from "../../../src/core/math/arrays";
import type { Picture, PictureFormat } from "../../../src/protocol/view";
import { createChartOptions } from "./configuration";
import type { Plot, Plotter } from "./plot";
import { SvgContext } from "./svg-context";
import { PRINT_THEME } from "./theme";

/** A PNG is 2,400 pixels wide: a full page's width at over 300 dpi. */
const [WIDTH, PIXEL_RATIO] = [600, 4];
const TITLE_LINE_PATTERN = /\S(?:.{0,74}(?=\s|$)|\S{0,74})/gu;

interface Size {
  width: number;
  height: number;
}

function drawChart(target: ChartItem, plot: Plot, title: string, size: Size, devicePixelRatio: number): Chart {
  const options = createChartOptions(plot, PRINT_THEME, size);
  const heading = {
    display: true,
    text: title.match(TITLE_LINE_PATTERN) ?? [],
    color: PRINT_THEME.text,
    font: { family: PRINT_THEME.font, size: 13 },
  };
  const backgroundPlugin = {
    id: "background",
    beforeDraw({ ctx }: Chart): void {
      ctx.fillStyle = PRINT_THEME.background;
      ctx.fillRect(0, 0, size.width, size.height);
    },
  };
  return new Chart(target, {
    type: "line",
    // With `segment`, Chart.js draws a line on the context and not through a Path2D, which an SVG context cannot read.
    data: { datasets: plot.layers.map((layer) => ({ ...layer, segment: {} })) },
    options: {
      ...options,
      responsive: false,
      devicePixelRatio,
      layout: { padding: 12 },
      plugins: { ...options.plugins, title: heading },
    },
    plugins: [backgroundPlugin],
    platform: BasicPlatform,
  }) as Chart;
}

function renderPng(plot: Plot, title: string, size: Size): string {
  const chart = drawChart(Object.assign(document.createElement("canvas"), size), plot, title, size, PIXEL_RATIO);
  const base64 = chart.toBase64Image().split(",")[1];
  chart.destroy();
  return base64;
}

function renderSvg(plot: Plot, title: string, size: Size): string {
  const context = new SvgContext(size);
  const chart = drawChart(context as unknown as ChartItem, plot, title, size, 1);
  const text = context.serializeSvg();
  chart.destroy();
  return text;
}

/** Renders a chart for print. `aspectRatio` is height over width. */
export function renderPicture(plotter: Plotter, title: string, aspectRatio: number, format: PictureFormat): Picture {
  const size = { width: WIDTH, height: Math.round(WIDTH * clamp(aspectRatio, 0.55, 1.6)) };
  return { format, content: (format === "png" ? renderPng : renderSvg)(plotter(PRINT_THEME), title, size) };
}

import { Chart, type Point } from "chart.js";
import type { Interval } from "../../../src/core/math/order-statistics";
import { createChartOptions } from "./configuration";
import type { Plot } from "./plot";
import type { Theme } from "./theme";

/** The plot area in CSS pixels, and the x values at its left and right edges. */
export interface PlotArea {
  left: number;
  top: number;
  width: number;
  height: number;
  xSpan: Interval;
}

interface ChartCallbacks {
  onLayout(area: PlotArea): void;
  /** Enables zooming and panning along x. */
  onZoom?(xSpan: Interval): void;
}

const getXSpan = ({ scales: { x } }: Chart): Interval => [x.min, x.max];

/** Draws successive plots on one canvas, with one Chart.js instance. */
export class ChartCanvas {
  private chart?: Chart<"line", Point[]>;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly callbacks: ChartCallbacks,
  ) {}

  draw(plot: Plot, theme: Theme): void {
    const { onLayout, onZoom } = this.callbacks;
    const size = this.chart ?? (this.canvas.parentElement as HTMLElement).getBoundingClientRect();
    const options = createChartOptions(plot, theme, size);
    if (onZoom && options.plugins) {
      const reportSpan = ({ chart }: { chart: Chart }): void => onZoom(getXSpan(chart));
      options.plugins.zoom = {
        zoom: {
          mode: "x",
          drag: { enabled: true, threshold: 6, backgroundColor: theme.grid },
          wheel: { enabled: true, modifierKey: "ctrl", speed: 0.25 },
          onZoom: reportSpan,
        },
        pan: { enabled: true, mode: "x", modifierKey: "shift", onPan: reportSpan },
      };
    }
    if (!this.chart) {
      const layoutPlugin = {
        id: "layout",
        afterLayout: (chart: Chart) => onLayout({ ...chart.chartArea, xSpan: getXSpan(chart) }),
      };
      this.chart = new Chart(this.canvas, {
        type: "line",
        data: { datasets: plot.layers },
        options,
        plugins: [layoutPlugin],
      });
      return;
    }
    // Chart.js reuses a dataset's elements only while the dataset is the same object.
    const { datasets } = this.chart.data;
    this.chart.data.datasets = plot.layers.map((layer, index) =>
      Object.keys(datasets[index] ?? {}).join() === Object.keys(layer).join()
        ? Object.assign(datasets[index], layer)
        : layer,
    );
    this.chart.options = options;
    this.chart.update();
  }

  destroy(): void {
    this.chart?.destroy();
  }
}

import type { FittedDataView } from "../../src/core/results/queries/fitted-data";
import type { Curve } from "../../src/core/results/queries/plot-data";
import { formatInterval } from "../../src/core/results/summary-table";
import { formatCount } from "../../src/core/text/text";
import { getExtent, padInterval } from "./base/axes";
import { computeJitter, createBandLayers, createLineLayer, createScatterLayer, joinCurves } from "./base/layers";
import type { Axis, Layer, Plotter } from "./base/plot";
import { getSeriesColor, type Theme, withOpacity } from "./base/theme";

export const MAX_PLOTTED_LEVELS = 24;
const LEVEL_HEIGHT = 0.7;

/** The chart's coordinates of a point, from its position along the predictor and its response. */
type Projection = (along: number[], response: number[]) => Curve;

/** The data of each series, with censored values as triangles, behind them the lines that join a unit's rows. */
function createDataLayers(view: FittedDataView, rows: number[], points: Curve, theme: Theme): Layer[] {
  const { series, censoring, units } = view.points;
  const selectPoints = (selected: number[]): Curve => ({
    xs: selected.map((row) => points.xs[row]),
    ys: selected.map((row) => points.ys[row]),
  });
  const [radius, opacity] = rows.length > 1500 ? [1.25, 0.3] : rows.length > 300 ? [1.75, 0.45] : [2.5, 0.55];
  return view.series.flatMap((_, index) => {
    const color = getSeriesColor(theme, index);
    const seriesRows = rows.filter((row) => series[row] === index);
    const sortedRows = units ? seriesRows.toSorted((a, b) => view.points.xs[a] - view.points.xs[b]) : [];
    const unitCurves = [...new Set(units)].map((unit) =>
      selectPoints(sortedRows.filter((row) => units?.[row] === unit)),
    );
    const censoredLayers = [-1, 1].map((side) =>
      createScatterLayer(selectPoints(seriesRows.filter((row) => censoring?.[row] === side)), color, 4, {
        pointStyle: "triangle",
        pointRotation: view.xLevels ? 90 * side : 90 - 90 * side,
        pointBorderWidth: 1,
        pointBackgroundColor: "transparent",
      }),
    );
    return [
      ...(censoring ? censoredLayers : []),
      createScatterLayer(
        selectPoints(seriesRows.filter((row) => !censoring?.[row])),
        withOpacity(color, opacity),
        radius,
      ),
      createLineLayer(joinCurves(unitCurves), withOpacity(color, 0.22), { borderWidth: 1 }),
    ];
  });
}

function createMeanLayers({ series }: FittedDataView, levelCount: number, theme: Theme): Layer[] {
  return series.flatMap(({ label, estimates }, index) => {
    const color = series.length > 1 ? getSeriesColor(theme, index) : theme.text;
    const plotted = estimates.slice(0, levelCount);
    const ys = plotted.map((_, level) => level + getSeriesOffset(index, series.length));
    const segments = plotted.map(({ eti }, level) => ({ xs: eti, ys: [ys[level], ys[level]] }));
    return [
      createScatterLayer({ xs: plotted.map(({ median }) => median), ys }, color, 4.5, { label }),
      createLineLayer(joinCurves(segments), color, { borderWidth: 2.5 }),
    ];
  });
}

function createCurveLayers({ series }: FittedDataView, project: Projection, theme: Theme): Layer[] {
  return series.flatMap(({ label, xs, estimates }, index) => {
    const color = getSeriesColor(theme, index);
    const [median, low, high] = [
      estimates.map(({ median: value }) => value),
      ...[0, 1].map((end) => estimates.map(({ eti }) => eti[end])),
    ].map((values) => project(xs, values));
    return [createLineLayer(median, color, { label, borderWidth: 2.25 }), ...createBandLayers(low, high, color)];
  });
}

function getSeriesOffset(index: number, seriesCount: number): number {
  return LEVEL_HEIGHT * ((index + 0.5) / seriesCount - 0.5);
}

function describeFit({ responseLabel, along, xLevels, series, rowCount }: FittedDataView): string {
  const estimates = series.flatMap(({ label, estimates: values }) =>
    (xLevels ?? [])
      .slice(0, MAX_PLOTTED_LEVELS)
      .map((level, index) => `${`${level} ${label}`.trim() || "All"}: ${formatInterval(values[index].eti)}`),
  );
  return `${responseLabel}${along && ` by ${along}`}, fitted to ${formatCount(rowCount, "row")}. ${estimates.join("; ")}`.trim();
}

/** Along a factor, each level is a row with its mean. Along a numeric column, each series is a curve with its band. */
export function createFittedDataPlot(view: FittedDataView): Plotter {
  const { along, responseLabel, xLevels, yLevels, points, series } = view;
  const levelCount = Math.min(xLevels?.length ?? Infinity, MAX_PLOTTED_LEVELS);
  const rows = [...points.xs.keys()].filter((row) => !xLevels || points.xs[row] < levelCount);
  // A vertical axis of names runs downwards, and the lowest rating belongs at the bottom.
  const project: Projection = (xs, ys) =>
    xLevels ? { xs: ys, ys: xs } : { xs, ys: yLevels ? ys.map((y) => yLevels.length - 1 - y) : ys };
  const jitterHeight = points.units ? 0 : (0.85 * LEVEL_HEIGHT) / series.length;
  const plottedPoints = project(
    points.xs.map((x, row) =>
      xLevels ? x + getSeriesOffset(points.series[row], series.length) + jitterHeight * computeJitter(row) : x,
    ),
    points.ys.map((y, row) => (yLevels ? y + 0.4 * computeJitter(row * row) : y)),
  );
  const bounds = series.flatMap(({ estimates }) => estimates.slice(0, xLevels && levelCount).flatMap(({ eti }) => eti));
  const responses = rows.map((row) => points.ys[row]);
  const responseAxis: Axis = yLevels
    ? { span: [-0.4, yLevels.length - 0.6], names: xLevels ? yLevels : yLevels.toReversed(), title: responseLabel }
    : { span: padInterval(getExtent(responses, bounds.filter(Number.isFinite))), title: responseLabel };
  const predictorAxis: Axis = xLevels
    ? { span: [-0.6, levelCount - 0.4], names: xLevels.slice(0, levelCount), title: along || undefined }
    : { span: padInterval(getExtent(points.xs, ...series.map(({ xs }) => xs)), 0.02), title: along };
  return (theme) => ({
    x: xLevels ? responseAxis : predictorAxis,
    y: xLevels ? predictorAxis : responseAxis,
    layers: [
      ...(xLevels ? createMeanLayers(view, levelCount, theme) : createCurveLayers(view, project, theme)),
      ...createDataLayers(view, rows, plottedPoints, theme),
    ],
    description: describeFit(view),
  });
}

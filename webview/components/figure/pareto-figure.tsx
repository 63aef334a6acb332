import type { VNode } from "preact";
import { maxBy } from "../../../src/core/math/arrays";
import type { FlaggedRow } from "../../../src/core/results/loo/loo-report";
import type { LooView } from "../../../src/core/results/queries/loo";
import { createParetoPlot, locateParetoPoints } from "../../charts/pareto-k";
import type { PlotArea } from "../../charts/base/chart-canvas";
import { host, isEditor } from "../../state/host";
import { Figure, type FigureOptions } from "./figure";

/** In pixels. */
const MAX_CLICK_DISTANCE = 14;

function findClickedRow(view: LooView, [x, y]: [number, number], area: PlotArea): FlaggedRow | undefined {
  const { points, xSpan, ySpan } = locateParetoPoints(view);
  const computeDistance = (point: { x: number; y: number }): number =>
    Math.hypot(
      area.left + (area.width * (point.x - xSpan[0])) / (xSpan[1] - xSpan[0]) - x,
      area.top + (area.height * (ySpan[1] - point.y)) / (ySpan[1] - ySpan[0]) - y,
    );
  const nearest = points.length > 0 ? maxBy(points, (point) => -computeDistance(point)) : undefined;
  return nearest && computeDistance(nearest) <= MAX_CLICK_DISTANCE ? nearest : undefined;
}

/** Pareto k by row. In the editor, a click on a point selects its cell in `file`. */
export function ParetoFigure({ view, file, ...options }: FigureOptions & { view: LooView; file?: string }): VNode {
  function revealRow(position: [number, number], area: PlotArea): void {
    const { line, field } = findClickedRow(view, position, area) ?? {};
    if (file && line) host.revealLocation({ file, line, field });
  }
  return (
    <Figure {...options} plot={createParetoPlot} args={[view]} onClick={isEditor && file ? revealRow : undefined} />
  );
}

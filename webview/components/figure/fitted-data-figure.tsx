import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { FittedDataView } from "../../../src/core/results/queries/fitted-data";
import { formatPercent } from "../../../src/core/text/numbers";
import { formatInteger } from "../../../src/core/text/text";
import { createFittedDataPlot, MAX_PLOTTED_LEVELS } from "../../charts/fitted-data";
import { useMemory } from "../../state/memory";
import { getDisplayedRequest } from "../../state/request";
import { useQuery } from "../../state/use-query";
import { createOptions, Select } from "../controls/select";
import { Figure } from "./figure";

const [ROW_HEIGHT, SERIES_HEIGHT, AXIS_HEIGHT, LEGEND_HEIGHT, MAX_HEIGHT] = [34, 18, 52, 26, 520];

function computeHeight({ xLevels, series, points }: FittedDataView): number | undefined {
  if (!xLevels) return undefined;
  const rowHeight = Math.max(
    points.units && xLevels.length < 4 ? 2 * ROW_HEIGHT : ROW_HEIGHT,
    SERIES_HEIGHT * series.length + 10,
  );
  const legendHeight = series.length > 1 ? LEGEND_HEIGHT : 0;
  return Math.min(AXIS_HEIGHT + legendHeight + rowHeight * xLevels.length, MAX_HEIGHT);
}

function formatTitle({ xLevels, points, rowCount, conditions, meaning, unitName }: FittedDataView): string {
  const isSample = points.xs.length < rowCount;
  const data = isSample ? `${formatInteger(points.xs.length)} of ${formatInteger(rowCount)} rows` : "The data";
  const level = formatPercent(getDisplayedRequest().level);
  const isTruncated = xLevels !== undefined && xLevels.length > MAX_PLOTTED_LEVELS;
  return [
    points.xs.length > 0 ? `${data}${unitName ? `, joined by ${unitName},` : ""} with the` : "The",
    ` fitted ${meaning} and its ${level} ${xLevels ? "interval" : "band"}`,
    conditions && `, ${conditions}`,
    isTruncated ? ` (the first ${MAX_PLOTTED_LEVELS} of ${formatInteger(xLevels.length)})` : "",
    points.censoring?.some(Boolean) ? "; triangles are censored" : "",
  ].join("");
}

/** A formula model's data and fit, along a predictor that the user can choose. */
export function FittedDataFigure(): VNode {
  const elementRef = useRef<HTMLElement>(null);
  const [stored, setStored] = useMemory<{ along: string; question: string }>("fittedAlong");
  // The chart returns to the subject of the answer whenever the model changes.
  const { formula, by } = getDisplayedRequest();
  const question = JSON.stringify([formula, by]);
  const along = stored?.question === question ? stored.along : undefined;
  const queryState = useQuery("fittedData", { along }, { elementRef });
  const view = queryState.result?.data;
  const selector = view && view.choices.length > 1 && (
    <Select
      label="Along"
      options={createOptions(view.choices)}
      value={view.along}
      onChange={(choice) => setStored({ along: choice, question })}
    />
  );
  return (
    <Figure
      title={view ? formatTitle(view) : "The data and the fit"}
      height={view && computeHeight(view)}
      plot={createFittedDataPlot}
      args={view && [view]}
      queryState={queryState}
      elementRef={elementRef}
      selector={selector}
    />
  );
}

import type { ComponentType, VNode } from "preact";
import type { AnalysisMetadata } from "../../src/core/results/queries/metadata";
import { createEmptyPlot } from "../charts/base/plot";
import { createPairedDataPlot } from "../charts/paired-data";
import { getMetadata } from "../state/analysis";
import { selectedQuantity } from "../state/selection";
import { ChainLegend } from "./chain-legend";
import { FittedDataFigure } from "./figure/fitted-data-figure";
import { GroupDataFigure } from "./figure/group-data-figure";
import { QueryFigure } from "./figure/query-figure";
import { QuantityRow } from "./quantity-row";
import { QuantitySelector } from "./selectors";

const MAIN_CHARTS_ID = "main-charts";

function PairedDataFigure(): VNode {
  return (
    <QueryFigure
      title="Each pair, joined by a line, and the two means"
      size="small"
      query="pairedData"
      plot={(pairs) => (pairs ? createPairedDataPlot(pairs) : createEmptyPlot("the pairs", "No pairs"))}
    />
  );
}

/** Charts of the data with the fit, displayed above the selected quantity's row. */
const DATA_CHARTS: { Component: ComponentType; isAvailable(metadata: AnalysisMetadata): boolean }[] = [
  { Component: GroupDataFigure, isAvailable: ({ data }) => (data?.groups.length ?? 0) > 1 },
  { Component: PairedDataFigure, isAvailable: ({ capabilities }) => capabilities.pairedData },
  { Component: FittedDataFigure, isAvailable: ({ capabilities }) => capabilities.formula },
];

export function revealMainCharts(): void {
  document.getElementById(MAIN_CHARTS_ID)?.scrollIntoView({ block: "nearest" });
}

/** The charts between the answer and the tabs. */
export function MainCharts(): VNode {
  return (
    <>
      {DATA_CHARTS.map(({ Component, isAvailable }) => isAvailable(getMetadata()) && <Component />)}
      <div id={MAIN_CHARTS_ID}>
        <QuantityRow name={selectedQuantity.value} heading={<QuantitySelector />} />
        <ChainLegend hint="Drag the marker to change the burn-in." />
      </div>
    </>
  );
}

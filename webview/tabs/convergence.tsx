import type { VNode } from "preact";
import { createEnergyPlot } from "../charts/energy";
import { createEssGrowthPlot } from "../charts/ess-growth";
import { createRankPlot } from "../charts/ranks";
import { createRunningMeanPlot } from "../charts/running-mean";
import { ChainLegend } from "../components/chain-legend";
import { QueryFigure } from "../components/figure/query-figure";
import { Query } from "../components/query";
import { QuantitySelector } from "../components/selectors";
import { TextTable } from "../components/text-table";
import { getMetadata } from "../state/analysis";
import { selectedQuantity } from "../state/selection";

function formatEnergyTitle({ bfmi }: { bfmi: number[] }): string {
  return `Energy: E-BFMI ${bfmi
    .slice(0, 8)
    .map((value) => value.toFixed(2))
    .join(", ")}`;
}

export function ConvergenceTab(): VNode {
  const common = { params: { name: selectedQuantity.value }, subject: selectedQuantity.value };
  return (
    <>
      <div class="form">
        <QuantitySelector />
        <ChainLegend />
      </div>
      <div class="charts">
        <QueryFigure
          {...common}
          title="Ranks: level lines mean good mixing"
          query="ranks"
          plot={(lines, { name }) => createRankPlot(name, lines)}
        />
        <QueryFigure
          {...common}
          title="Running means: they should meet"
          query="runningMeans"
          plot={(lines, { name }) => createRunningMeanPlot(name, lines)}
        />
        <QueryFigure
          {...common}
          title="ESS: it should grow with the run"
          query="essGrowth"
          plot={(growth, { name }) => createEssGrowthPlot(name, growth)}
        />
        {getMetadata().hasEnergy && (
          <QueryFigure title="Energy" formatTitle={formatEnergyTitle} query="energy" plot={createEnergyPlot} />
        )}
      </div>
      <h2>Classic tests, chain by chain</h2>
      <Query query="tests" params={common.params}>
        {(table) => <TextTable label="Classic tests" table={table} />}
      </Query>
      <p class="note">
        A Geweke z beyond ±2 says that a chain's start differs from its end; one chain in twenty gets that by chance.
        The Raftery–Lewis length gives the 2.5% quantile to ±0.005, and a dependence above 5 is poor.
      </p>
    </>
  );
}

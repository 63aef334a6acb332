import type { VNode } from "preact";
import { formatExact } from "../../src/core/text/numbers";
import { formatInteger } from "../../src/core/text/text";
import { createAutocorrelationPlot } from "../charts/autocorrelation";
import { createChainHistogramPlot } from "../charts/chain-histogram";
import { Button } from "../components/controls/toolkit";
import { ErrorBoundary, ErrorMessage } from "../components/error-message";
import { Figure } from "../components/figure/figure";
import { QueryFigure } from "../components/figure/query-figure";
import { TraceFigure } from "../components/figure/trace-figure";
import { LocationLink } from "../components/location-link";
import { ChainCheckbox, ChainSelector } from "../components/selectors";
import { useRowWindow, VirtualTable } from "../components/virtual-table";
import { displayedRun, getMetadata, viewState } from "../state/analysis";
import { host } from "../state/host";
import { selectedChain, selectedQuantity } from "../state/selection";
import { useQuery } from "../state/use-query";

function DrawsTable({ name, chain }: { name: string; chain: number }): VNode {
  const rowWindow = useRowWindow();
  const { result, error, retry } = useQuery("drawsPage", { name, chain, ...rowWindow.page }, rowWindow);
  const { from = 0, total = 0, rows = [] } = result?.data ?? {};
  const file = result && getMetadata().chains[result.params.chain]?.file;
  const tableRows = rows.map(({ iteration, value, dropped, line }, index) => (
    <tr key={from + index} class={dropped ? "dropped" : undefined}>
      <th scope="row">
        {file && line ? (
          <LocationLink file={file} line={line} text={formatInteger(iteration)} />
        ) : (
          formatInteger(iteration)
        )}
        {dropped && " (burn-in)"}
      </th>
      <td>{Number.isNaN(value) ? "NaN" : formatExact(Number(value.toPrecision(12)))}</td>
    </tr>
  ));
  const headings = ["Iteration", "Draw"].map((heading) => <th scope="col">{heading}</th>);
  return (
    <>
      {error !== undefined && <ErrorMessage message={error} onRetry={retry} />}
      <VirtualTable
        label="The draws"
        rowWindow={rowWindow}
        headings={headings}
        from={from}
        total={total}
        rows={tableRows}
      />
    </>
  );
}

function ChainDetails(): VNode {
  const [name, chain] = [selectedQuantity.value, selectedChain.value];
  const comparison = useQuery("chainAgainstOthers", { name, chain });
  const { result } = comparison;
  const { mean, sd, ess, gewekeZ } = result?.data.figures ?? {};
  const title = `${name} · ${getMetadata().title}`;
  const subject = `${name}, chain ${chain + 1}`;
  return (
    <>
      <header>
        <h1 title={title}>{title}</h1>
        {viewState.value?.outdated && <span class="badge outdated">Outdated</span>}
        <ChainSelector />
      </header>
      <dl class="statistics">
        {result &&
          Object.entries({ Mean: mean, SD: sd, ESS: ess, "Geweke z": gewekeZ }).map(([term, value]) => (
            <div>
              <dt>{term}</dt>
              <dd>{value}</dd>
            </div>
          ))}
      </dl>
      <TraceFigure name={name} highlightedChain={chain} />
      <QueryFigure
        title="Autocorrelation"
        size="small"
        subject={subject}
        query="autocorrelation"
        params={{ name, also: chain }}
        plot={(view, params) => createAutocorrelationPlot(params.name, view, params.also)}
      />
      <Figure
        title="Histogram"
        size="small"
        subject={subject}
        plot={createChainHistogramPlot}
        args={result && [result.params.name, result.data]}
        queryState={comparison}
      />
      <div class="form">
        <ChainCheckbox index={chain} label="Use this chain" />
      </div>
      <DrawsTable name={name} chain={chain} />
      {getMetadata().chains.length > 1 && <p class="note">The other chains are grey.</p>}
    </>
  );
}

/** The side panel's view of one chain, against the others. */
export function ChainPage(): VNode {
  const state = viewState.value;
  if (displayedRun.value)
    return (
      <ErrorBoundary key={state?.analysisId}>
        <ChainDetails />
      </ErrorBoundary>
    );
  if (state) return <p class="note loading">{state.title} has no chains yet.</p>;
  return (
    <>
      <p class="note">Right-click a column of a CSV file and choose Analyze Column. Its chains then appear here.</p>
      <Button isPrimary onClick={() => host.openExample()}>
        Open an example
      </Button>
    </>
  );
}

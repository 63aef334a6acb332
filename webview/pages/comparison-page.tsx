import type { VNode } from "preact";
import { buildLooTable } from "../../src/core/results/comparison/comparison-tables";
import type { ComparisonView } from "../../src/core/results/comparison/comparison-view";
import { formatPercent } from "../../src/core/text/numbers";
import type { ComparisonState } from "../../src/protocol/comparison";
import { RunList } from "../components/comparison/run-list";
import { SharedQuantities } from "../components/comparison/shared-quantities";
import { Button, Checkbox, Dropdown } from "../components/controls/toolkit";
import { ErrorBoundary } from "../components/error-message";
import { ParetoFigure } from "../components/figure/pareto-figure";
import { Notice } from "../components/notice";
import { OutdatedNotice, ProgressBar } from "../components/status";
import { TextTable } from "../components/text-table";
import { comparisonState, comparisonView, getComparisonHost } from "../state/comparison";
import { host } from "../state/host";

const LEVELS = [0.5, 0.8, 0.89, 0.9, 0.95, 0.99];

function ComparisonStatus({ isRunning, failure, outdated }: ComparisonState): VNode {
  return (
    <div class="status">
      {isRunning && <ProgressBar />}
      {failure && !isRunning && (
        <Notice severity="error" message={failure.message} role="alert">
          {failure.choices?.map(({ label, change }, index) => (
            <Button isPrimary={index === 0} onClick={() => getComparisonHost().changeSettings(change)}>
              {label}
            </Button>
          ))}
          <Button onClick={() => host.runAgain()}>Try again</Button>
        </Notice>
      )}
      {outdated && !isRunning && <OutdatedNotice status={outdated} hasResult={comparisonView.value !== undefined} />}
    </div>
  );
}

function Settings({ settings, files }: ComparisonState): VNode {
  const { changeSettings } = getComparisonHost();
  const { loo = true, commonRows = false, level = comparisonView.value?.level } = settings;
  const tableCount = files.filter(Boolean).length;
  return (
    <div class="form">
      <Checkbox label="Compare predictions" checked={loo} onChange={(checked) => changeSettings({ loo: checked })} />
      {(tableCount > 1 || commonRows) && (
        <Checkbox
          label="Common rows only"
          checked={commonRows}
          onChange={(checked) => changeSettings({ commonRows: checked })}
        />
      )}
      {level !== undefined && (
        <Dropdown
          label="Intervals"
          options={[...new Set([...LEVELS, level])].sort().map((value) => ({ value, label: formatPercent(value) }))}
          value={level}
          onChange={(value) => changeSettings({ level: value })}
        />
      )}
    </div>
  );
}

function ComparisonResult({ view }: { view: ComparisonView }): VNode {
  const { title, answer, notes, runs, quantities } = view;
  const looTable = buildLooTable(runs);
  return (
    <>
      <section class="conclusion" aria-live="polite" aria-label="The answer">
        <div class="answer several">
          {answer.map((sentence, index) => (
            <p class={index === 0 ? "headline" : undefined}>{sentence}</p>
          ))}
        </div>
        {looTable && <TextTable label="Leave-one-out" table={looTable} alignsRight />}
        {notes.map((note) => (
          <p class="note">{note}</p>
        ))}
      </section>
      <h2>Runs</h2>
      <RunList runs={runs} />
      {quantities.length > 0 && <SharedQuantities view={view} />}
      {looTable && (
        <section>
          <h2>Pareto k by row</h2>
          <div class="compared-quantities">
            {runs.map(
              ({ name, looView }, index) =>
                looView && (
                  <ParetoFigure
                    key={name}
                    title={name}
                    subject={title}
                    pictureTitle={`Pareto k of ${name}`}
                    height={170}
                    view={looView}
                    file={comparisonState.value?.files[index]}
                  />
                ),
            )}
          </div>
        </section>
      )}
    </>
  );
}

/** From the top down: which run predicts better, each run's verdict, the shared quantities, Pareto k. */
export function ComparisonPage(): VNode {
  const [state, view] = [comparisonState.value, comparisonView.value];
  const title = view?.title ?? state?.title;
  return (
    <>
      {state && <ComparisonStatus {...state} />}
      <header>
        <h1 title={title}>{title}</h1>
        {state?.outdated && view && <span class="badge outdated">Outdated</span>}
        {state?.isUnsaved && (
          <Button isPrimary onClick={() => host.saveAnalysis()}>
            Save
          </Button>
        )}
        {state && view && <Button onClick={() => host.exportAnalysis()}>Export…</Button>}
      </header>
      {state && (view ?? Object.values(state.settings).length > 0) && <Settings {...state} />}
      {view && (
        <div class={`results${state?.outdated ? " outdated" : ""}${state?.isRunning ? " changing" : ""}`}>
          <ErrorBoundary>
            <ComparisonResult view={view} />
          </ErrorBoundary>
        </div>
      )}
    </>
  );
}

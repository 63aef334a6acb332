import type { VNode } from "preact";
import type { ViewState } from "../../src/protocol/view";
import { Answer } from "../components/answer";
import { Button } from "../components/controls/toolkit";
import { ErrorBoundary } from "../components/error-message";
import { RecoveryForm } from "../components/forms/recovery-form";
import { KeepButtons } from "../components/keep-buttons";
import { MainCharts } from "../components/main-charts";
import { SetupLine } from "../components/setup-line";
import { Status } from "../components/status";
import { displayedRun, viewState } from "../state/analysis";
import { host, isEditor } from "../state/host";
import { isChanging } from "../state/request";
import { Tabs } from "../tabs/tabs";

const FOLLOWING_BADGES = {
  growing: { text: "● Following", title: "The view follows the files as they are written." },
  waiting: { text: "● Waiting for draws", title: "The files hold no usable draws yet." },
};

function Header({ state: { title, following, outdated, isUnsaved, kept } }: { state: ViewState }): VNode {
  const heading = displayedRun.value?.metadata.title ?? title;
  return (
    <header>
      <h1 title={heading}>{heading}</h1>
      {outdated && displayedRun.value && <span class="badge outdated">Outdated</span>}
      {following && (
        <span class="badge" title={FOLLOWING_BADGES[following].title}>
          {FOLLOWING_BADGES[following].text}
        </span>
      )}
      {isUnsaved && (
        <Button isPrimary onClick={() => host.saveAnalysis()}>
          Save
        </Button>
      )}
      {isEditor && displayedRun.value && <KeepButtons kept={kept} />}
      {isEditor && displayedRun.value && <Button onClick={() => host.exportAnalysis()}>Export…</Button>}
    </header>
  );
}

/** From the top down: what was analyzed, the answer with its findings, the main charts, the tabs. */
export function PosteriorPage(): VNode {
  const state = viewState.value;
  return (
    <>
      <Status />
      {state && <Header state={state} />}
      {displayedRun.value ? (
        <>
          <SetupLine />
          <div class={`results${state?.outdated ? " outdated" : ""}${isChanging.value ? " changing" : ""}`}>
            <ErrorBoundary>
              <Answer />
            </ErrorBoundary>
            <ErrorBoundary>
              <MainCharts />
            </ErrorBoundary>
            <Tabs />
          </div>
        </>
      ) : (
        state?.failedRequest && <RecoveryForm />
      )}
    </>
  );
}

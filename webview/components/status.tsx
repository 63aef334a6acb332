import type { VNode } from "preact";
import type { Failure } from "../../src/core/errors";
import { formatList } from "../../src/core/text/text";
import type { OutdatedStatus, RequestPatch } from "../../src/protocol/view";
import { progress, viewState } from "../state/analysis";
import { host } from "../state/host";
import { isChanging } from "../state/request";
import { Button } from "./controls/toolkit";
import { Notice } from "./notice";

function formatOutdatedStatus({ reason, fileNames }: OutdatedStatus, hasResult: boolean): string {
  const files = formatList(fileNames);
  const consequence = hasResult ? " The results below are those of the earlier run." : "";
  switch (reason) {
    case "changed":
      return `The data in ${files} have changed since this analysis was ${hasResult ? "run" : "saved"}.`;
    case "deleted":
      return `${files} no longer ${fileNames.length > 1 ? "exist" : "exists"}.${consequence}`;
    case "restarted":
      return `A sampler has started to overwrite ${files}.${consequence}`;
    case "rerunFailed":
      return `The analysis could not be run again.${consequence}`;
  }
}

export function ProgressBar(): VNode {
  const { activity = "Working", share } = progress.value ?? {};
  return (
    <div class="progress" role="status">
      <span>{activity}…</span>
      {share ? <progress key="determinate" aria-label="Progress" value={share} /> : <progress aria-label="Progress" />}
      <Button onClick={() => host.cancel()}>Cancel</Button>
    </div>
  );
}

export function OutdatedNotice({ status, hasResult }: { status: OutdatedStatus; hasResult: boolean }): VNode {
  return (
    <Notice severity="warning" message={formatOutdatedStatus(status, hasResult)} role="alert">
      <Button isPrimary onClick={() => host.runAgain()}>
        Run again
      </Button>
    </Notice>
  );
}

function FailureNotice({ failure, hasResult }: { failure: Failure; hasResult: boolean }): VNode {
  return (
    <Notice severity="error" message={failure.message} role="alert">
      {failure.choices?.map(({ label, change }) => (
        <Button onClick={() => void host.retryRequest(change as RequestPatch)}>{label}</Button>
      ))}
      {hasResult ? (
        <Button onClick={() => host.dismiss()}>Dismiss</Button>
      ) : (
        <Button onClick={() => host.runAgain()}>Try again</Button>
      )}
    </Notice>
  );
}

/** Work in progress, a failed change, and an outdated result. It stays at the top of the viewport. */
export function Status(): VNode {
  const { failure, outdated, notice, runId } = viewState.value ?? {};
  const hasResult = runId !== undefined;
  return (
    <div class="status">
      {(progress.value || isChanging.value) && <ProgressBar />}
      {failure && !isChanging.value && <FailureNotice failure={failure} hasResult={hasResult} />}
      {outdated && <OutdatedNotice status={outdated} hasResult={hasResult} />}
      {notice && (
        <Notice severity="info" message={notice} role="status">
          <Button onClick={() => host.dismiss()}>Dismiss</Button>
        </Notice>
      )}
    </div>
  );
}

import { signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import type { LabeledColumn } from "../../src/core/spec/request-formula";
import { trackActivity } from "./activity";
import { displayedRun, viewState } from "./analysis";
import { host } from "./host";
import { getEditedRequest } from "./request";

const listedColumns = signal<LabeledColumn[] | undefined>();

/** The table's columns. The host lists them even if no fit has succeeded; until it has, the displayed run does. */
export function useTableColumns(): LabeledColumn[] {
  const { file, separator, decimal, header, encoding } = getEditedRequest();
  const isOutdated = viewState.value?.outdated !== undefined;
  useLayoutEffect(() => {
    if (file !== undefined) void trackActivity(async () => (listedColumns.value = await host.listColumns()));
  }, [file, separator, decimal, header, encoding, isOutdated, displayedRun.value?.runId]);
  return listedColumns.value ?? displayedRun.value?.metadata.data?.columns ?? [];
}

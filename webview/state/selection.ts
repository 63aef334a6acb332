import { computed, signal } from "@preact/signals";
import type { ViewSelection } from "../../src/protocol/view";
import { trackActivity } from "./activity";
import { getMetadata, viewState } from "./analysis";
import { host } from "./host";
import { waitForUpdates } from "./updates";

/** The page's latest selection, until the host's state includes it. */
const unconfirmedSelection = signal<ViewSelection | undefined>();
const selection = computed(() => unconfirmedSelection.value ?? viewState.value?.selection ?? { chain: 0 });

export const selectedQuantity = computed(() => selection.value.quantity ?? getMetadata().focus);
export const selectedChain = computed(() => Math.min(selection.value.chain, getMetadata().chains.length - 1));
export const selectedTab = computed(() => selection.value.tab);

export function updateSelection(change: Partial<ViewSelection>, showChainView: boolean = false): void {
  const nextSelection = { ...selection.peek(), ...change };
  unconfirmedSelection.value = nextSelection;
  void trackActivity(async () => {
    await host.select(nextSelection, showChainView);
    await waitForUpdates();
    if (unconfirmedSelection.peek() === nextSelection) unconfirmedSelection.value = undefined;
  });
}

import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { trackActivity } from "../state/activity";

/** A component whose module is evaluated on its first render. Use it for those that import the models, to speed up the first paint. */
export function createLazyComponent(load: () => Promise<ComponentType>): ComponentType {
  const loaded = signal<ComponentType>();
  let loading: Promise<unknown> | undefined;
  return function LazyComponent() {
    loading ??= trackActivity(async () => (loaded.value = await load()));
    return loaded.value ? <loaded.value /> : null;
  };
}

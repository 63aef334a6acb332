import { signal } from "@preact/signals";
import type { ViewMemory } from "../../src/protocol/view";
import { host } from "./host";

// View state of one analysis, such as the zoom. It outlives tabs, hidden pages and window reloads.

const memory = signal<{ analysisId: string; values: ViewMemory }>({ analysisId: "", values: {} });

export function restoreMemory(analysisId: string, values: ViewMemory): void {
  memory.value = { analysisId, values };
}

export function readMemory<T>(key: string): T | undefined {
  return memory.value.values[key] as T | undefined;
}

/** `value` must be JSON. Undefined removes the entry. */
export function writeMemory(key: string, value: unknown): void {
  const { analysisId, values } = memory.peek();
  if (JSON.stringify(values[key]) === JSON.stringify(value)) return;
  restoreMemory(analysisId, { ...values, [key]: value });
  host.storeMemory(analysisId, memory.peek().values);
}

/** Like `useState`, but stored in the analysis's memory. Components that use the same `key` share the value. */
export function useMemory<T>(key: string): [value: T | undefined, setValue: (value: T | undefined) => void] {
  return [readMemory<T>(key), (value) => writeMemory(key, value)];
}

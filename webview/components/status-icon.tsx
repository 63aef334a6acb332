import type { VNode } from "preact";
import type { Severity } from "../../src/core/finding";

type Status = Severity | "good";

const SYMBOLS: Record<Status, string> = { good: "✓", info: "i", warning: "!", error: "✕" };

/** A status as a shape as well as a color. `good` only ever refers to the convergence of chains. */
export function StatusIcon({ status }: { status: Status }): VNode {
  const label = status === "good" ? "chains converged" : status;
  return (
    <span class={`status-icon ${status}`} role="img" aria-label={label} title={label}>
      {SYMBOLS[status]}
    </span>
  );
}

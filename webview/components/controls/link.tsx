import type { ComponentChildren, VNode } from "preact";

export function Link({ onClick, children }: { onClick(): void; children: ComponentChildren }): VNode {
  return (
    <button class="link" onClick={() => onClick()}>
      {children}
    </button>
  );
}

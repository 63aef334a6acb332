import type { ComponentChildren, VNode } from "preact";
import type { Severity } from "../../src/core/finding";
import { ErrorText } from "./error-message";
import { StatusIcon } from "./status-icon";

interface NoticeProps {
  severity: Severity;
  message: string;
  role: "alert" | "status" | "listitem";
  /** Buttons and links. */
  children?: ComponentChildren;
}

export function Notice({ severity, message, role, children }: NoticeProps): VNode {
  return (
    <div class={`notice ${severity}`} role={role}>
      <StatusIcon status={severity} />
      <div>
        <ErrorText message={message} />
        <span class="actions">{children}</span>
      </div>
    </div>
  );
}

import type { ComponentChildren, VNode } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { reportError } from "../state/host";
import { Link } from "./controls/link";

/** A multi-line message marks a position with a caret, so it needs a monospace font. */
export function ErrorText({ message }: { message: string }): VNode {
  return message.includes("\n") ? <pre>{message}</pre> : <span>{message}</span>;
}

export function ErrorMessage({ message, onRetry }: { message: string; onRetry(): void }): VNode {
  return (
    <div class="problem" role="status">
      <ErrorText message={message} /> <Link onClick={onRetry}>Try again</Link>
    </div>
  );
}

/** Confines a rendering error to `children`, so that the rest of the page stays usable. */
export function ErrorBoundary({ children }: { children: ComponentChildren }): VNode {
  const [error, resetError] = useErrorBoundary(reportError);
  return error ? <ErrorMessage message={(error as Error).message} onRetry={resetError} /> : <>{children}</>;
}

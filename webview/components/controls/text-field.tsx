import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { readMemory, useMemory } from "../../state/memory";
import { ErrorText } from "../error-message";
import { Link } from "./link";
import { TextInput } from "./toolkit";

export interface TextFieldProps {
  label: string;
  value: string;
  /** Applies `text`. Resolves with an error message if it was rejected. */
  onCommit(text: string): Promise<string | undefined>;
  /** Distinguishes fields with the same `label`. */
  scope?: string;
  placeholder?: string;
  isWide?: boolean;
}

interface RejectedText {
  text: string;
  error: string;
}

const getMemoryKey = (label: string, scope: string = ""): string => `rejected:${scope}:${label}`;

/** The text that the field with `label` holds after a failed commit. */
export function readRejectedText(label: string): string | undefined {
  return readMemory<RejectedText>(getMemoryKey(label))?.text;
}

/**
 * A text box that commits on Enter or blur, and reverts on Escape. It displays `value` only while it has no text from
 * the user, so a refresh cannot overwrite typing. Rejected text stays, with its error, until it is corrected or undone.
 */
export function TextField({ label, value, onCommit, scope, placeholder, isWide }: TextFieldProps): VNode {
  const typedText = useSignal<string>();
  const submittedText = useRef<string | undefined>(undefined);
  const [rejected, setRejected] = useMemory<RejectedText>(getMemoryKey(label, scope));
  // Another control, or the answer to a question, may have applied the rejected text.
  useLayoutEffect(() => {
    if (rejected?.text.trim() === value) setRejected(undefined);
  }, [value]);

  function revertText(): void {
    typedText.value = undefined;
    setRejected(undefined);
  }

  async function commitText(text?: string): Promise<void> {
    if (text === undefined || text === submittedText.current) return;
    if (text.trim() === value) return revertText();
    submittedText.current = text;
    const error = await onCommit(text.trim());
    if (submittedText.current !== text) return;
    submittedText.current = undefined;
    setRejected(error === undefined ? undefined : { text, error });
    if (typedText.peek() === text) typedText.value = undefined;
  }

  function handleKeyDown({ key, isComposing }: KeyboardEvent): void {
    if (isComposing) return;
    if (key === "Enter") void commitText(typedText.peek() ?? rejected?.text);
    if (key === "Escape") revertText();
  }

  return (
    <div class={`text-field${isWide ? " wide" : ""}`}>
      <TextInput
        label={label}
        value={typedText.value ?? rejected?.text ?? value}
        placeholder={placeholder}
        isInvalid={rejected !== undefined}
        onInput={(text) => (typedText.value = text)}
        onKeyDown={handleKeyDown}
        onFocusOut={() => void commitText(typedText.peek())}
      />
      {rejected && (
        <div class="field-error" role="alert">
          <ErrorText message={rejected.error} /> <Link onClick={revertText}>Undo</Link>
        </div>
      )}
    </div>
  );
}

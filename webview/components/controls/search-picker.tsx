import { useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { clamp } from "../../../src/core/math/arrays";
import { formatInteger } from "../../../src/core/text/text";
import type { Option } from "./toolkit";

/** The most matches that a picker lists. */
export const MAX_MATCH_COUNT = 100;

const KEY_OFFSETS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 };

export interface Matches<T> {
  /** The search text that these options match. */
  search: string;
  options: Option<T>[];
  omittedCount: number;
}

interface PopupProps<T> {
  label: string;
  /** A hook that returns the matches for `search`. It may return earlier matches, or none, while it loads. */
  useMatches(search: string): Matches<T> | undefined;
  onChange(value: T): void;
}

function SearchPopup<T>({ label, useMatches, onChange, onClose }: PopupProps<T> & { onClose(): void }): VNode {
  const listId = useId();
  const popupRef = useRef<HTMLDivElement>(null);
  const search = useSignal("");
  const activeLabel = useSignal<string>();
  const isAccepting = useSignal(false);
  const matches = useMatches(search.value);
  const { options = [], omittedCount = 0 } = matches ?? {};
  // The active option is identified by its label, because a followed run reorders the matches.
  const activeIndex = Math.max(
    0,
    options.findIndex((option) => option.label === activeLabel.value),
  );

  function acceptOption({ value }: Option<T>): void {
    onClose();
    onChange(value);
  }

  function handleKeyDown(event: KeyboardEvent): void {
    if (event.key === "Escape") onClose();
    else if (event.key === "Enter") isAccepting.value = true;
    else if (event.key in KEY_OFFSETS)
      activeLabel.value = options[clamp(activeIndex + KEY_OFFSETS[event.key], 0, options.length - 1)]?.label;
    else return;
    event.preventDefault();
  }

  useLayoutEffect(() => {
    const popup = popupRef.current as HTMLElement;
    const overflow = popup.getBoundingClientRect().right + 8 - document.documentElement.clientWidth;
    popup.style.left = `${Math.min(0, -overflow)}px`;
    popup.querySelector("input")?.focus();
  }, []);
  useLayoutEffect(
    () => document.getElementById(`${listId}-${activeIndex}`)?.scrollIntoView({ block: "nearest" }),
    [activeIndex],
  );
  // Enter takes effect once the matches of the typed text have loaded.
  useLayoutEffect(() => {
    if (!isAccepting.value || matches?.search !== search.value) return;
    isAccepting.value = false;
    if (options.length > 0) acceptOption(options[activeIndex]);
  }, [isAccepting.value, matches?.search]);

  return (
    <div class="picker-popup" ref={popupRef}>
      <input
        role="combobox"
        aria-label={`Search: ${label}`}
        aria-expanded
        aria-controls={listId}
        aria-activedescendant={options.length > 0 ? `${listId}-${activeIndex}` : undefined}
        placeholder="Type to search"
        spellcheck={false}
        value={search.value}
        onKeyDown={handleKeyDown}
        onInput={({ currentTarget }) => {
          search.value = currentTarget.value;
          activeLabel.value = undefined;
        }}
      />
      <div id={listId} role="listbox" aria-label={label} tabIndex={-1} onMouseDown={(event) => event.preventDefault()}>
        {options.map((option, index) => (
          <div
            key={option.label}
            id={`${listId}-${index}`}
            role="option"
            aria-selected={index === activeIndex}
            title={option.label}
            onClick={() => acceptOption(option)}
          >
            {option.label}
          </div>
        ))}
      </div>
      {matches && options.length === 0 && <p class="note">Nothing matches.</p>}
      {omittedCount > 0 && <p class="note">{formatInteger(omittedCount)} more. Type to narrow the list.</p>}
    </div>
  );
}

/** A drop-down with a search box, for any number of options. `children` display the current value. */
export function SearchPicker<T>({ children, ...popupProps }: PopupProps<T> & { children: ComponentChildren }): VNode {
  const id = useId();
  const isOpen = useSignal(false);
  const buttonRef = useRef<HTMLButtonElement>(null);

  function closePopup(): void {
    buttonRef.current?.focus();
    isOpen.value = false;
  }

  return (
    <div
      class="field picker"
      onFocusOut={({ currentTarget, relatedTarget }) => {
        if (!currentTarget.contains(relatedTarget as Node | null)) isOpen.value = false;
      }}
    >
      <span id={`${id}-label`}>{popupProps.label}</span>
      <button
        id={id}
        ref={buttonRef}
        aria-labelledby={`${id}-label ${id}`}
        aria-haspopup="listbox"
        aria-expanded={isOpen.value}
        onClick={() => (isOpen.value = !isOpen.value)}
      >
        <span class="picker-value">{children}</span>
      </button>
      {isOpen.value && <SearchPopup {...popupProps} onClose={closePopup} />}
    </div>
  );
}

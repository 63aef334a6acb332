import { useSignal } from "@preact/signals";
import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeCheckbox,
  vsCodeDropdown,
  vsCodeOption,
  vsCodeTextField,
} from "@vscode/webview-ui-toolkit";
import { type ComponentChildren, h, type VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

// The only importer of the toolkit, which is archived upstream: replacing it changes this file alone.
provideVSCodeDesignSystem().register(
  vsCodeButton(),
  vsCodeCheckbox(),
  vsCodeDropdown(),
  vsCodeOption(),
  vsCodeTextField(),
);

type ToolkitElement = HTMLElement & { value: string; checked: boolean; open: boolean };
type ToolkitEvent = Event & { currentTarget: ToolkitElement };

export interface Option<T> {
  value: T;
  label: string;
}

function renderElement(tag: string, props: Record<string, unknown>, children: ComponentChildren): VNode {
  return h(`vscode-${tag}`, props, children) as VNode;
}

/** Returns a function that renders again, so that a control reverts a change that its parent did not accept. */
function useRerender(): () => void {
  const renderCount = useSignal(0);
  void renderCount.value;
  return () => void renderCount.value++;
}

interface ButtonProps {
  onClick(): void;
  isPrimary?: boolean;
  /** The tooltip. */
  title?: string;
  children: ComponentChildren;
}

export function Button({ onClick, isPrimary, title, children }: ButtonProps): VNode {
  return renderElement(
    "button",
    { appearance: isPrimary ? "primary" : "secondary", title, onClick: () => onClick() },
    children,
  );
}

interface CheckboxProps {
  label: string;
  checked: boolean;
  onChange(checked: boolean): void;
}

export function Checkbox({ label, checked, onChange }: CheckboxProps): VNode {
  const rerender = useRerender();
  // The toolkit also fires `change` when a render sets `checked`, before Preact has replaced the listener.
  const latestChecked = useRef(checked);
  latestChecked.current = checked;
  function handleChange({ currentTarget }: ToolkitEvent): void {
    if (currentTarget.checked === latestChecked.current) return;
    onChange(currentTarget.checked);
    rerender();
  }
  return renderElement("checkbox", { checked, onChange: handleChange }, label);
}

export interface DropdownProps<T> {
  label: string;
  options: Option<T>[];
  value: T;
  onChange(value: T): void;
}

/** While it is open, new `options` and a new `value` are held back, so that no refresh disturbs it. */
export function Dropdown<T>({ label, onChange, ...props }: DropdownProps<T>): VNode {
  const labelId = useId();
  const rerender = useRerender();
  const elementRef = useRef<ToolkitElement>(null);
  const displayedProps = useRef(props);
  if (!elementRef.current?.open) displayedProps.current = props;
  const { options, value } = displayedProps.current;
  const selectedIndex = options.findIndex((option) => option.value === value);

  useLayoutEffect(() => {
    if (elementRef.current && !elementRef.current.open) elementRef.current.value = String(selectedIndex);
  });

  function handleChange({ currentTarget }: ToolkitEvent): void {
    const option = options[Number(currentTarget.value)];
    if (currentTarget.value !== "" && option.value !== value) onChange(option.value);
    rerender();
  }

  // Until the element has read its options, it takes its value from their `selected` attribute.
  const items = options.map((option, index) =>
    renderElement("option", { value: String(index), defaultSelected: index === selectedIndex }, option.label),
  );
  const key = JSON.stringify(options.map((option) => option.label));
  return (
    <div class="field">
      <span id={labelId}>{label}</span>
      {renderElement(
        "dropdown",
        { key, ref: elementRef, "aria-labelledby": labelId, onChange: handleChange, onFocusOut: rerender },
        items,
      )}
    </div>
  );
}

export interface TextInputProps {
  label: string;
  value: string;
  placeholder?: string;
  isInvalid?: boolean;
  onInput(text: string): void;
  onKeyDown?(event: KeyboardEvent): void;
  onFocusOut?(): void;
}

export function TextInput({ label, isInvalid, onInput, ...props }: TextInputProps): VNode {
  const handleInput = ({ currentTarget }: ToolkitEvent): void => onInput(currentTarget.value);
  return renderElement("text-field", { ...props, "aria-invalid": isInvalid || undefined, onInput: handleInput }, label);
}

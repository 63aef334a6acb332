import type { VNode } from "preact";

interface SliderProps {
  label: string;
  /** From 0 to 1. */
  fraction: number;
  onInput(fraction: number): void;
  onRelease?(): void;
}

/** The toolkit has no slider. */
export function Slider({ label, fraction, onInput, onRelease }: SliderProps): VNode {
  return (
    <input
      type="range"
      min={0}
      max={1}
      step={0.002}
      aria-label={label}
      value={fraction}
      onInput={({ currentTarget }) => onInput(currentTarget.valueAsNumber)}
      onChange={onRelease}
    />
  );
}

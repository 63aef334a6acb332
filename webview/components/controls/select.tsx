import type { VNode } from "preact";
import { type Matches, MAX_MATCH_COUNT, SearchPicker } from "./search-picker";
import { Dropdown, type DropdownProps, type Option } from "./toolkit";

const MAX_DROPDOWN_LENGTH = 20;

export function createOptions<T extends string>(values: readonly T[]): Option<T>[] {
  return values.map((value) => ({ value, label: value }));
}

/** A drop-down, which has a search box if `options` is long. */
export function Select<T>(props: DropdownProps<T>): VNode {
  const { label, options, value, onChange } = props;
  if (options.length <= MAX_DROPDOWN_LENGTH) return <Dropdown {...props} />;

  function findMatches(search: string): Matches<T> {
    const matches = options.filter((option) => option.label.toLowerCase().includes(search.trim().toLowerCase()));
    return { search, options: matches.slice(0, MAX_MATCH_COUNT), omittedCount: matches.length - MAX_MATCH_COUNT };
  }

  return (
    <SearchPicker
      label={label}
      useMatches={findMatches}
      onChange={(selected) => selected !== value && onChange(selected)}
    >
      {options.find((option) => option.value === value)?.label}
    </SearchPicker>
  );
}

import type { VNode } from "preact";
import { getMetadata } from "../state/analysis";
import { readMemory, writeMemory } from "../state/memory";
import { omitIfEmpty } from "../state/patches";
import { changeRequest, getEditedRequest } from "../state/request";
import { selectedChain, selectedQuantity, updateSelection } from "../state/selection";
import { useQuery } from "../state/use-query";
import { type Matches, MAX_MATCH_COUNT, SearchPicker } from "./controls/search-picker";
import { createOptions, Select } from "./controls/select";
import { Checkbox } from "./controls/toolkit";

interface QuantityPickerProps {
  label: string;
  value: string | undefined;
  /** Adds the option "none", whose value is undefined. */
  isOptional?: boolean;
  onChange(name: string | undefined): void;
}

/** Picks one of the run's quantities, by a search over all their names. */
export function QuantityPicker({ label, value, isOptional, onChange }: QuantityPickerProps): VNode {
  function useMatches(search: string): Matches<string | undefined> | undefined {
    const { result } = useQuery("names", { search, count: MAX_MATCH_COUNT });
    if (!result) return undefined;
    const { names, total } = result.data;
    const none = isOptional && result.params.search === "" ? [{ value: undefined, label: "none" }] : [];
    return {
      search: result.params.search,
      options: [...none, ...createOptions(names)],
      omittedCount: total - names.length,
    };
  }
  return (
    <SearchPicker label={label} useMatches={useMatches} onChange={onChange}>
      {value ?? "none"}
    </SearchPicker>
  );
}

export function QuantitySelector(): VNode {
  return (
    <QuantityPicker
      label="Quantity"
      value={selectedQuantity.value}
      onChange={(quantity) => updateSelection({ quantity })}
    />
  );
}

export function ChainSelector(): VNode {
  const options = getMetadata().chains.map((_, index) => ({ value: index, label: `Chain ${index + 1}` }));
  return (
    <Select
      label="Chain"
      options={options}
      value={selectedChain.value}
      onChange={(chain) => updateSelection({ chain })}
    />
  );
}

/** Checked while the chain with the zero-based `index` is in use. */
export function ChainCheckbox({ index, label }: { index: number; label: string }): VNode {
  const { excludeChains = [] } = getEditedRequest();
  const others = excludeChains.filter((chain) => chain !== index + 1);
  const setIncluded = (isIncluded: boolean): void =>
    void changeRequest({ excludeChains: omitIfEmpty(isIncluded ? others : [...others, index + 1]) });
  return <Checkbox label={label} checked={!excludeChains.includes(index + 1)} onChange={setIncluded} />;
}

/** The index of the group that the tabs display. It is stored by label, because a new baseline reorders the groups. */
export function getSelectedGroupIndex(): number {
  return Math.max(0, getMetadata().data?.groups.findIndex(({ label }) => label === readMemory("group")) ?? 0);
}

/** Undefined unless there are several groups. */
export function getSelectedGroupLabel(): string | undefined {
  const groups = getMetadata().data?.groups ?? [];
  return groups.length > 1 ? groups[getSelectedGroupIndex()].label : undefined;
}

/** Renders nothing unless there are several groups. */
export function GroupSelector(): VNode | null {
  const labels = getMetadata().data?.groups.map(({ label }) => label) ?? [];
  if (labels.length < 2) return null;
  return (
    <Select
      label="Group"
      options={createOptions(labels)}
      value={labels[getSelectedGroupIndex()]}
      onChange={(label) => writeMemory("group", label)}
    />
  );
}

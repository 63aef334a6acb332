import type { VNode } from "preact";
import { getArrayName } from "../../src/core/draws/draws";
import { formatPercent } from "../../src/core/text/numbers";
import { createOptions, Select } from "../components/controls/select";
import { ForestFigure } from "../components/figure/forest-figure";
import { getMetadata } from "../state/analysis";
import { useMemory } from "../state/memory";
import { getDisplayedRequest } from "../state/request";
import { selectedQuantity } from "../state/selection";

export function ArraysTab(): VNode {
  const { arrays } = getMetadata();
  const [storedArray = getArrayName(selectedQuantity.value), setArray] = useMemory<string>("array");
  const array = arrays.find((name) => name === storedArray) ?? arrays[0];
  return (
    <>
      <div class="form">
        <Select label="Array" options={createOptions(arrays)} value={array} onChange={setArray} />
      </div>
      <ForestFigure
        key={array}
        array={array}
        axisTitle={array}
        title={`Medians and ${formatPercent(getDisplayedRequest().level)} intervals`}
      />
    </>
  );
}

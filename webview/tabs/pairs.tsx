import type { VNode } from "preact";
import { range } from "../../src/core/math/arrays";
import type { PairedDraws } from "../../src/core/results/queries/diagnostics";
import { createPairPlot } from "../charts/pair";
import { Figure } from "../components/figure/figure";
import { Query } from "../components/query";
import { QuantityPicker } from "../components/selectors";
import { getMetadata } from "../state/analysis";
import { useMemory } from "../state/memory";
import { selectedQuantity } from "../state/selection";

const MAX_QUANTITY_COUNT = 4;

function PairsMatrix({ draws }: { draws: PairedDraws[] }): VNode {
  if (draws.length < 2) return <p class="note">Choose two or more quantities.</p>;
  return (
    <>
      {draws[0].divergent.length > 0 && (
        <p class="note">
          Triangles are divergences. Where they gather, the sampler fails: a funnel's neck is the usual place.
        </p>
      )}
      <div class="charts pairs">
        {draws.flatMap((y, index) =>
          draws
            .slice(0, index)
            .map((x) => <Figure title={`${y.name} against ${x.name}`} plot={createPairPlot} args={[x, y]} />),
        )}
      </div>
    </>
  );
}

export function PairsTab(): VNode {
  const [storedNames, setNames] = useMemory<string[]>("pairs");
  const defaultCount = getMetadata().data?.groups.length === 1 ? 2 : 3;

  function renderContent(draws: PairedDraws[]): VNode {
    const names = draws.map(({ name }) => name);
    const replaceName = (index: number, name?: string): void =>
      setNames([...new Set(name === undefined ? names.toSpliced(index, 1) : names.toSpliced(index, 1, name))]);
    return (
      <>
        <div class="form">
          {range(Math.min(names.length + 1, MAX_QUANTITY_COUNT)).map((index) => (
            <QuantityPicker
              label={`Quantity ${index + 1}`}
              value={names[index]}
              isOptional
              onChange={(name) => replaceName(index, name)}
            />
          ))}
        </div>
        <PairsMatrix draws={draws} />
      </>
    );
  }

  return (
    <Query query="pairs" params={{ names: storedNames, first: selectedQuantity.value, defaultCount }}>
      {renderContent}
    </Query>
  );
}

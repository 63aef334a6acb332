import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { formatShift } from "../../../src/core/results/comparison/comparison-report";
import { createSharedFormatter } from "../../../src/core/results/comparison/comparison-tables";
import type { ComparedQuantity, ComparisonView } from "../../../src/core/results/comparison/comparison-view";
import { formatEss, formatPercent } from "../../../src/core/text/numbers";
import { formatInteger } from "../../../src/core/text/text";
import { createComparedQuantityPlot } from "../../charts/compared-quantity";
import { Button, TextInput } from "../controls/toolkit";
import { Figure } from "../figure/figure";
import { RunSwatch } from "./run-list";

const PAGE_SIZE = 8;

function QuantityCard({
  quantity,
  view,
  runNames,
}: {
  quantity: ComparedQuantity;
  view: ComparisonView;
  runNames: string[];
}): VNode {
  const { name, shift, marginals } = quantity;
  const formatValue = createSharedFormatter(marginals.map(({ eti }) => eti));
  return (
    <div class="compared-quantity">
      <Figure
        title={Number.isFinite(shift) ? `${name}: moved ${formatShift(shift)} sd` : name}
        subject={view.title}
        pictureTitle={name}
        height={140 + 22 * marginals.length}
        plot={createComparedQuantityPlot}
        args={[quantity, runNames]}
      />
      <div class="scroller" tabIndex={0} role="group" aria-label={`${name} in each run`}>
        <table>
          <thead>
            <tr>
              {["Run", "Median", `${formatPercent(view.level)} interval`, "ESS"].map((heading) => (
                <th scope="col">{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {marginals.map(({ run, median, eti, ess }) => (
              <tr>
                <th scope="row" title={runNames[run]}>
                  <RunSwatch run={run} />
                  {runNames[run]}
                </th>
                <td>{formatValue(median)}</td>
                <td>{eti.map(formatValue).join(" to ")}</td>
                <td>{formatEss(ess)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}

/** The shared quantities, the one that moved most first. */
export function SharedQuantities({ view }: { view: ComparisonView }): VNode {
  const { quantities, sharedCount } = view;
  const [search, setSearch] = useState("");
  const [visibleCount, setVisibleCount] = useState(PAGE_SIZE);
  const runNames = useMemo(() => view.runs.map(({ name }) => name), [view]);
  const matches = quantities.filter(({ name }) => name.toLowerCase().includes(search.trim().toLowerCase()));
  return (
    <section>
      <h2>Shared quantities, by how far they moved</h2>
      {quantities.length > PAGE_SIZE && (
        <div class="form">
          <TextInput label="Find a quantity" value={search} onInput={setSearch} />
        </div>
      )}
      <div class="compared-quantities">
        {matches.slice(0, visibleCount).map((quantity) => (
          <QuantityCard key={quantity.name} quantity={quantity} view={view} runNames={runNames} />
        ))}
      </div>
      {matches.length === 0 && <p class="note">No quantity here has that name.</p>}
      {matches.length > visibleCount && (
        <p>
          <Button onClick={() => setVisibleCount(visibleCount + 2 * PAGE_SIZE)}>
            {`Show more (${formatInteger(matches.length - visibleCount)} left)`}
          </Button>
        </p>
      )}
      {sharedCount > quantities.length && (
        <p class="note">
          {`This page holds the ${quantities.length} of ${formatInteger(sharedCount)} that moved most. An exported summary has all.`}
        </p>
      )}
    </section>
  );
}

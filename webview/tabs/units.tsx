import type { VNode } from "preact";
import type { FormulaView } from "../../src/core/results/queries/formula";
import { formatPercent } from "../../src/core/text/numbers";
import { formatInteger } from "../../src/core/text/text";
import { createUnitEffectsPlot, MAX_NAMED_UNITS } from "../charts/unit-effects";
import { Select } from "../components/controls/select";
import { Figure } from "../components/figure/figure";
import { Query } from "../components/query";
import { useMemory } from "../state/memory";
import { getDisplayedRequest } from "../state/request";

const [ROW_HEIGHT, AXIS_HEIGHT, UNNAMED_HEIGHT] = [17, 90, 380];

function UnitEffects({ randomTerms }: Pick<FormulaView, "randomTerms">): VNode | null {
  const [storedLabel, setLabel] = useMemory<string>("unitEffect");
  const effects = randomTerms.flatMap(({ groupName, columnNames }, term) =>
    columnNames.map((name, column) => ({ label: `${groupName}: ${name}`, params: { term, column } })),
  );
  const selected = effects.find(({ label }) => label === storedLabel) ?? effects.at(0);
  if (!selected) return null;
  const options = effects.map(({ label }) => ({ value: label, label }));
  return (
    <>
      <div class="form">
        {effects.length > 1 && <Select label="Effect" options={options} value={selected.label} onChange={setLabel} />}
      </div>
      <Query query="unitEffects" params={selected.params}>
        {(view) => {
          const { groupName, columnName, units, unitCount } = view;
          const scope = units.length < unitCount ? `${formatInteger(units.length)} of ` : "";
          return (
            <>
              <Figure
                title={`${columnName} in ${scope}${formatInteger(unitCount)} levels of ${groupName}: medians and ${formatPercent(getDisplayedRequest().level)} intervals`}
                height={units.length > MAX_NAMED_UNITS ? UNNAMED_HEIGHT : AXIS_HEIGHT + ROW_HEIGHT * units.length}
                plot={createUnitEffectsPlot}
                args={[view]}
              />
              <p class="note">
                Each effect is a deviation from the average unit, on the scale of the coefficients.
                {units.some(({ raw }) => Number.isFinite(raw)) &&
                  " A cross is what the unit's own rows give. The model shrinks it towards the other units, the more so the fewer rows it has."}
              </p>
            </>
          );
        }}
      </Query>
    </>
  );
}

export function UnitsTab(): VNode {
  return <Query query="formula">{({ randomTerms }) => <UnitEffects randomTerms={randomTerms} />}</Query>;
}

import type { VNode } from "preact";
import { METHODS } from "../../src/core/models/conjugate/methods/methods";
import { METHOD_IDS } from "../../src/core/spec/request";
import { createMethodsPlot } from "../charts/methods";
import { Figure } from "../components/figure/figure";
import { Query } from "../components/query";
import { getSelectedGroupIndex, GroupSelector } from "../components/selectors";
import { TextTable } from "../components/text-table";

export function MethodsTab(): VNode {
  return (
    <>
      <div class="form">
        <GroupSelector />
      </div>
      <Query query="methods" params={{ group: getSelectedGroupIndex() }}>
        {({ panels, table }) => (
          <>
            <div class="charts">
              {panels.map((panel) => (
                <Figure title={`${panel.symbol} by each method`} plot={createMethodsPlot} args={[panel]} />
              ))}
            </div>
            <TextTable label="Each method against the exact posterior" table={table} />
          </>
        )}
      </Query>
      <p class="note">
        A gap within about ±2 Monte Carlo errors is chance. Only Gibbs draws depend on one another, and so need a
        burn-in.
      </p>
      <ul>
        {METHOD_IDS.map((id) => (
          <li>
            <strong>{METHODS[id].label}</strong>: {METHODS[id].how}.
          </li>
        ))}
      </ul>
    </>
  );
}

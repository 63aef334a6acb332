import type { VNode } from "preact";
import type { FitView } from "../../src/core/results/queries/fit";
import type { Robustness } from "../../src/core/results/robustness";
import { formatInterval } from "../../src/core/results/summary-table";
import { createIntervalFormatter, formatExact, formatPercent } from "../../src/core/text/numbers";
import { formatInteger } from "../../src/core/text/text";
import { createPredictivePlot } from "../charts/predictive";
import { createQuantilePlot } from "../charts/quantiles";
import { createRowOrderPlot } from "../charts/row-order";
import { Figure } from "../components/figure/figure";
import { LocationLink } from "../components/location-link";
import { Query } from "../components/query";
import { getSelectedGroupIndex, GroupSelector } from "../components/selectors";
import { TextTable } from "../components/text-table";
import { getMetadata } from "../state/analysis";
import { getDisplayedRequest } from "../state/request";

function RobustnessTable({ robustness: { answers } }: { robustness: Robustness }): VNode {
  const formatEstimate = ({ median, eti }: Robustness["answers"][number]["normal"]): string =>
    `${createIntervalFormatter(eti)(median)} (${formatInterval(eti)})`;
  const level = formatPercent(getDisplayedRequest().level);
  const table = {
    headings: ["Quantity", `Student-t (${level})`, `Normal (${level})`, "The conclusion"],
    rows: answers.map(({ name, student, normal, survives }) => [
      name,
      formatEstimate(student),
      formatEstimate(normal),
      survives ? "survives" : "depends on the model",
    ]),
  };
  return (
    <>
      <h2>Beside the normal answer</h2>
      <TextTable label="Student-t beside normal" table={table} />
    </>
  );
}

function FitCharts({ fit, groupIndex }: { fit: FitView; groupIndex: number }): VNode {
  const { data } = getMetadata();
  const field = data?.groups[groupIndex]?.field;
  return (
    <>
      <div class="charts">
        <Figure title="Data under the posterior predictive" plot={createPredictivePlot} args={[fit]} />
        <Figure title="Quantile plot, with its 95% band" plot={createQuantilePlot} args={[fit]} />
      </div>
      <Figure title="Values in row order" plot={createRowOrderPlot} args={[fit, data?.table !== undefined]} />
      {fit.plotted < fit.n && (
        <p class="note">
          The charts show {formatInteger(fit.plotted)} of the {formatInteger(fit.n)} values, spread evenly. The checks
          use them all.
        </p>
      )}
      {fit.outliers.length > 0 && (
        <>
          <h2>{getMetadata().capabilities.robustness ? "Discounted rows" : "Outlying rows"}</h2>
          <ul class="plain columns">
            {fit.outliers.map(({ value, line }) => (
              <li>
                {formatExact(value)}
                {line > 0 && (
                  <>
                    , <LocationLink line={line} field={field} />
                  </>
                )}
              </li>
            ))}
          </ul>
        </>
      )}
    </>
  );
}

export function FitTab(): VNode {
  return (
    <>
      <div class="form">
        <GroupSelector />
      </div>
      {getMetadata().capabilities.robustness && (
        <Query query="robustness">{(robustness) => robustness && <RobustnessTable robustness={robustness} />}</Query>
      )}
      <Query query="fit" params={{ group: getSelectedGroupIndex() }}>
        {(fit, { group }) => <FitCharts fit={fit} groupIndex={group} />}
      </Query>
    </>
  );
}

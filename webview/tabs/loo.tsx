import type { VNode } from "preact";
import { formatElpd, formatParetoK } from "../../src/core/results/loo/loo-report";
import type { LooView } from "../../src/core/results/queries/loo";
import { formatSignificant } from "../../src/core/text/numbers";
import { formatCount } from "../../src/core/text/text";
import { FlagSetting } from "../components/controls/request-fields";
import { ParetoFigure } from "../components/figure/pareto-figure";
import { LocationLink } from "../components/location-link";
import { Query } from "../components/query";
import { canApply, isEditor } from "../state/host";
import { getDisplayedRequest } from "../state/request";

function InfluentialRows({ listedRows }: Pick<LooView, "listedRows">): VNode {
  const hasResponses = listedRows[0].response !== undefined;
  return (
    <div class="scroller" tabIndex={0} role="group" aria-label="The rows with the highest Pareto k">
      <table>
        <thead>
          <tr>
            {["Highest k", ...(hasResponses ? ["Response"] : []), "Pareto k", "elpd"].map((heading) => (
              <th scope="col">{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {listedRows.map(({ label, line, field, response, paretoK, elpd }) => (
            <tr>
              <th scope="row">{line ? <LocationLink line={line} field={field} /> : label}</th>
              {response !== undefined && <td>{Number(formatSignificant(response, 8))}</td>}
              <td>{formatParetoK(paretoK)}</td>
              <td>{formatElpd(elpd)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function LooResult({ view }: { view: LooView }): VNode {
  const { report, flaggedCount, listedRows } = view;
  const { file } = getDisplayedRequest();
  const limit = formatParetoK(report.paretoThreshold);
  return (
    <>
      <div aria-live="polite">
        <p class="lead">{report.text}</p>
        <p>
          {flaggedCount > 0
            ? `Pareto k is above ${limit} for ${formatCount(flaggedCount, "row")}, so the estimate is unreliable.`
            : `No row has a Pareto k above ${limit}, so the approximation holds.`}
        </p>
      </div>
      <ParetoFigure title="Pareto k by row" view={view} file={file} />
      {isEditor && file && <p class="note">Click a point to select its cell.</p>}
      <InfluentialRows listedRows={listedRows} />
    </>
  );
}

export function LooTab(): VNode {
  const { loo } = getDisplayedRequest();
  if (!loo && !canApply({ loo: true }))
    return <p class="note">This page was exported without leave-one-out. Open the data in Posterior Lens to add it.</p>;
  return (
    <>
      <div class="form">
        <FlagSetting label="Cross-validate by leaving out one row at a time" field="loo" />
      </div>
      {loo ? (
        <Query query="loo">{(view) => view && <LooResult view={view} />}</Query>
      ) : (
        <p class="note">
          It estimates how well the model predicts a new row, and shows the rows that the fit depends on most.
        </p>
      )}
    </>
  );
}

import type { VNode } from "preact";
import type { ResidualsView } from "../../src/core/results/queries/residuals";
import { formatPercent, formatSignificant } from "../../src/core/text/numbers";
import { formatInteger } from "../../src/core/text/text";
import { createCalibrationPlot, createFrequenciesPlot } from "../charts/predicted-shares";
import { createResidualsPlot } from "../charts/residuals";
import { createSurvivalPlot } from "../charts/survival";
import { Figure } from "../components/figure/figure";
import { computeForestHeight } from "../components/figure/forest-figure";
import { QueryFigure } from "../components/figure/query-figure";
import { LocationLink } from "../components/location-link";
import { Query } from "../components/query";
import { getMetadata } from "../state/analysis";
import { getDisplayedRequest } from "../state/request";

const LARGEST_RESIDUAL_COUNT = 3;
const MAX_OUTLIER_COUNT = 30;

/** The outliers or, if there are none, the rows with the largest residuals. */
function ResidualRows({ view: { residuals, lines, outlierLines, responseField } }: { view: ResidualsView }): VNode {
  const largestRows = [...lines.keys()].sort((a, b) => Math.abs(residuals[b]) - Math.abs(residuals[a]));
  const outliers = new Set(outlierLines);
  const rows =
    outliers.size > 0
      ? largestRows.filter((row) => outliers.has(lines[row])).slice(0, MAX_OUTLIER_COUNT)
      : largestRows.slice(0, LARGEST_RESIDUAL_COUNT);
  return (
    <>
      <h2>{outliers.size > 0 ? "Outlying rows" : "Largest residuals"}</h2>
      <ul class="plain columns">
        {rows.map((row) => (
          <li>
            {formatSignificant(residuals[row])}, <LocationLink line={lines[row]} field={responseField} />
          </li>
        ))}
      </ul>
    </>
  );
}

function Residuals({ view }: { view: ResidualsView }): VNode {
  const { lines, rowCount } = view;
  const scope =
    lines.length < rowCount ? `, for ${formatInteger(lines.length)} of ${formatInteger(rowCount)} rows` : "";
  return (
    <>
      <Figure title={`Residuals against fitted values${scope}`} plot={createResidualsPlot} args={[view]} />
      {getMetadata().capabilities.survivalCurves && (
        <p class="note">Censored rows have no residual, so the others need not be centred on 0.</p>
      )}
      <ResidualRows view={view} />
    </>
  );
}

/** The Fit tab of a formula model: the checks that suit its family, then its residuals. */
export function RegressionFitTab(): VNode {
  const { survivalCurves, calibration, responseFrequencies } = getMetadata().capabilities;
  const level = formatPercent(getDisplayedRequest().level);
  return (
    <>
      {survivalCurves && (
        <QueryFigure
          title={`Fitted curves with ${level} bands, over Kaplan–Meier's steps`}
          size="tall"
          query="survivalCurves"
          plot={createSurvivalPlot}
        />
      )}
      {calibration && (
        <QueryFigure
          title={`Calibration: observed shares, and the model's ${level} range for them`}
          size="tall"
          query="calibration"
          plot={createCalibrationPlot}
        />
      )}
      {responseFrequencies && (
        <Query query="responseFrequencies">
          {(view) => (
            <Figure
              title={`Frequency of each value, and the model's ${level} range for it`}
              height={computeForestHeight(view.bars.length + 1)}
              plot={createFrequenciesPlot}
              args={[view]}
            />
          )}
        </Query>
      )}
      <Query query="residuals">{(view) => <Residuals view={view} />}</Query>
    </>
  );
}

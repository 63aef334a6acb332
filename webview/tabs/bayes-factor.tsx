import type { VNode } from "preact";
import { createAveragedPosteriorPlot } from "../charts/averaged-posterior";
import { createPriorWidthPlot } from "../charts/prior-width";
import { FlagSetting, NumberSetting } from "../components/controls/request-fields";
import { Figure } from "../components/figure/figure";
import { Query } from "../components/query";
import { getMetadata } from "../state/analysis";
import { getDisplayedRequest } from "../state/request";

export function BayesFactorTab(): VNode {
  const subject = getMetadata().data?.groups.length === 2 ? "difference" : "mean";
  const { threshold = 0 } = getDisplayedRequest();
  return (
    <>
      <div class="form">
        <NumberSetting label={`No effect: the ${subject} is`} field="threshold" placeholder="0" />
        <NumberSetting label="Prior odds of an effect" field="priorOdds" placeholder="1" />
        <FlagSetting label="Include it in the answer and in exports" field="bayesFactor" />
      </div>
      <Query query="submodels">
        {(view) => (
          <>
            <div aria-live="polite">
              <p class="lead">{view.text[0]}</p>
              <p>{view.text[1]}</p>
              <p class="note">{view.text[2]}</p>
            </div>
            <div class="charts">
              <Figure
                title="The posterior, averaged over both submodels"
                plot={createAveragedPosteriorPlot}
                args={[`The ${subject}`, view, threshold]}
              />
              <Figure title="How the factor depends on the prior's width" plot={createPriorWidthPlot} args={[view]} />
            </div>
          </>
        )}
      </Query>
    </>
  );
}

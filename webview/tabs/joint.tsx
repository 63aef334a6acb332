import type { VNode } from "preact";
import { createJointPlot, formatContourLevels } from "../charts/joint";
import { createMixturePlot } from "../charts/mixture";
import { Figure } from "../components/figure/figure";
import { QueryFigure } from "../components/figure/query-figure";
import { Query } from "../components/query";
import { getSelectedGroupIndex, GroupSelector } from "../components/selectors";
import { getMetadata } from "../state/analysis";

export function JointTab(): VNode {
  const params = { group: getSelectedGroupIndex() };
  return (
    <>
      <div class="form">
        <GroupSelector />
      </div>
      <Query query="joint" params={params}>
        {(joint) => (
          <>
            <Figure
              title="The joint posterior, with its marginals on the edges"
              size="large"
              plot={createJointPlot}
              args={[joint]}
            />
            <p class="note">{formatContourLevels(joint.map)}</p>
            {joint.remarks.map((remark) => (
              <p>{remark}</p>
            ))}
          </>
        )}
      </Query>
      {getMetadata().capabilities.conditionalMixture && (
        <>
          <h2>Averaging over a nuisance parameter</h2>
          <QueryFigure
            title="The marginal of μ as a mixture of its conditionals"
            query="mixtureOfConditionals"
            params={params}
            plot={createMixturePlot}
          />
          <p>
            If σ² were known, μ would be normal. Each thin curve is that normal for one of nine equally likely values of
            σ². The marginal is the average over all values of σ², and the wide curves give it its heavier tails.
          </p>
        </>
      )}
    </>
  );
}

import type { VNode } from "preact";
import type { ModelId } from "../../src/core/spec/request";
import { formatPercent } from "../../src/core/text/numbers";
import { createForestPlot } from "../charts/forest";
import { Figure } from "../components/figure/figure";
import { computeForestHeight, PAGE_ROW_COUNT, PageSelect } from "../components/figure/forest-figure";
import { Query } from "../components/query";
import { getMetadata } from "../state/analysis";
import { useMemory } from "../state/memory";
import { getDisplayedRequest } from "../state/request";

const SCALES: Partial<Record<ModelId, string>> = {
  lognormal: "the logarithm of the response",
  bernoulli: "the log odds",
  binomial: "the log odds",
  poisson: "the logarithm of the rate",
  negbinomial: "the logarithm of the rate",
  ordinal: "the log odds of a higher level",
};

export function CoefficientsTab(): VNode {
  const [storedOffset = 0, setOffset] = useMemory<number>("forestOffset:coefficients");
  const scale = SCALES[getMetadata().data?.model ?? "normal"] ?? "the response";
  return (
    <Query query="coefficients">
      {(rows) => {
        const offset = storedOffset < rows.length ? storedOffset : 0;
        const pageRows = rows.slice(offset, offset + PAGE_ROW_COUNT).map((row) => ({ ...row, name: row.label }));
        return (
          <>
            <PageSelect total={rows.length} offset={offset} onChange={setOffset} />
            <Figure
              title={`Coefficients: medians and ${formatPercent(getDisplayedRequest().level)} intervals`}
              height={computeForestHeight(pageRows.length)}
              plot={() => createForestPlot(`Change in ${scale}`, pageRows, 0)}
              args={[rows, offset, scale]}
            />
            <p class="note">
              A level is compared with its factor's baseline, and a number's coefficient is per unit. A term that is
              also in an interaction holds where the other part is 0 or at its baseline.
            </p>
          </>
        );
      }}
    </Query>
  );
}

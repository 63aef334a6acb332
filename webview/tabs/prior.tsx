import { useSignal } from "@preact/signals";
import { DEFAULT_NORMAL_SETTINGS } from "../../src/core/spec/analysis-spec";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { convertPrior } from "../../src/core/models/conjugate/priors/elicit";
import { getPriorFamily, PRIOR_KINDS } from "../../src/core/models/conjugate/priors/priors";
import { poolStatistics } from "../../src/core/data/statistics";
import { computePriorAndPosterior } from "../../src/core/results/queries/teaching";
import type { Prior } from "../../src/core/spec/request";
import { createPriorPlot } from "../charts/prior";
import { createOptions, Select } from "../components/controls/select";
import { Figure } from "../components/figure/figure";
import { PriorForm } from "../components/forms/prior-form";
import { Query } from "../components/query";
import { getSelectedGroupIndex, GroupSelector } from "../components/selectors";
import { TextTable } from "../components/text-table";
import { getMetadata } from "../state/analysis";
import { isEditor } from "../state/host";
import { useMemory } from "../state/memory";
import { changeRequest, getEditedRequest } from "../state/request";

type SpreadParameter = "sigma" | "sigma2";

const SPREAD_SYMBOLS: Record<SpreadParameter, string> = { sigma: "σ", sigma2: "σ²" };

/** Switches the kind of prior. Each kind's values are restored when the user returns to it. */
function PriorKindSelect({ prior }: { prior: Prior }): VNode {
  const { title, data } = getMetadata();
  // A prior is in the units of one column under one model.
  const [remembered = {}, setRemembered] = useMemory<Partial<Record<Prior["kind"], Prior>>>(
    `priors:${data?.model}:${title}`,
  );

  function selectKind(kind: Prior["kind"]): void {
    setRemembered({ ...remembered, [prior.kind]: prior });
    const source = [prior, ...Object.values(remembered)].find((candidate) => "alpha" in candidate) ?? prior;
    void changeRequest({ prior: remembered[kind] ?? convertPrior(kind, source, poolStatistics(data?.groups ?? [])) });
  }

  return <Select label="Prior" options={createOptions(PRIOR_KINDS)} value={prior.kind} onChange={selectKind} />;
}

export function PriorTab(): VNode {
  const groups = getMetadata().data?.groups ?? [];
  const group = groups[getSelectedGroupIndex()];
  const [spread = "sigma", setSpread] = useMemory<SpreadParameter>("spreadParameter");
  /** The prior while a slider is being dragged. */
  const draggedPrior = useSignal<Prior>();
  const prior = draggedPrior.value ?? getEditedRequest().prior ?? DEFAULT_NORMAL_SETTINGS.prior;
  const [meanCurves, spreadCurves] = useMemo(
    () => computePriorAndPosterior(group, prior, ["mu", spread]),
    [JSON.stringify([group, prior, spread])],
  );

  function applyDraggedPrior(): void {
    void changeRequest({ prior: draggedPrior.peek() ?? prior });
    draggedPrior.value = undefined;
  }

  return (
    <>
      <div class="form">
        {isEditor && <PriorKindSelect prior={prior} />}
        <Select<SpreadParameter>
          label="Show the spread as"
          options={(["sigma", "sigma2"] as const).map((value) => ({ value, label: SPREAD_SYMBOLS[value] }))}
          value={spread}
          onChange={setSpread}
        />
        <GroupSelector />
        <p class="formula">{getPriorFamily(prior).formula(prior)}</p>
      </div>
      <div class="charts">
        <Figure title="The mean" plot={createPriorPlot} args={["μ", meanCurves]} />
        <Figure title="The spread" plot={createPriorPlot} args={[SPREAD_SYMBOLS[spread], spreadCurves]} />
      </div>
      {isEditor && "alpha" in prior && (
        <PriorForm
          prior={prior}
          data={poolStatistics(groups)}
          onDrag={(dragged) => (draggedPrior.value = dragged)}
          onRelease={applyDraggedPrior}
        />
      )}
      {isEditor && !("alpha" in prior) && (
        <p class="note">This prior is improper, so it has no curve. Choose conjugate or independent to shape one.</p>
      )}
      {getMetadata().data?.isLogScale && <p class="note">μ and σ are those of the logarithms.</p>}
      <h2>The answer under each prior</h2>
      <Query query="sensitivity">{(table) => <TextTable label="The answer under each prior" table={table} />}</Query>
      <p class="note">
        The other proper priors say as nearly as they can what yours says. If yours is improper, they are weak ones
        centred on the data.
      </p>
    </>
  );
}

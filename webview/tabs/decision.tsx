import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { Interval } from "../../src/core/math/order-statistics";
import type { DecisionView, MarginalView } from "../../src/core/results/queries/quantity";
import { formatToDecimalExponent } from "../../src/core/text/numbers";
import { computeDecisionSpan, createDecisionPlot } from "../charts/decision";
import { PatchNumberField, PercentSetting } from "../components/controls/request-fields";
import { ErrorMessage } from "../components/error-message";
import { Figure } from "../components/figure/figure";
import type { HandleProps } from "../components/figure/handle";
import { QuantitySelector } from "../components/selectors";
import { createRulePatch, getRuleValues, type RuleValues } from "../state/decision-rule";
import { commitPreview, getDisplayedRequest, getEditedRequest, previewChange, previewPatch } from "../state/request";
import { selectedQuantity } from "../state/selection";
import { useQuery } from "../state/use-query";

interface DecisionProps {
  name: string;
  view: DecisionView;
}

function RuleFields({ name, view }: DecisionProps): VNode {
  const request = { ...getEditedRequest(), ...previewPatch.value };
  const { threshold, relevant, byFactor } = getRuleValues(request, name, view);
  return (
    <>
      <PatchNumberField
        label="Threshold"
        scope={name}
        value={threshold}
        createPatch={(value = byFactor ? 1 : 0) => createRulePatch(request, name, view, { threshold: value })}
      />
      <PatchNumberField
        label={byFactor ? "Relevant factor" : "Relevant distance"}
        scope={name}
        placeholder={byFactor ? "such as 1.1" : "none"}
        value={relevant}
        createPatch={(value) => createRulePatch(request, name, view, { relevant: value })}
      />
    </>
  );
}

function DecisionFigure({ name, view, marginal }: DecisionProps & { marginal: MarginalView }): VNode {
  /** The x span at the start of a drag, which stays fixed until its end. */
  const dragSpan = useSignal<Interval>();
  const span = dragSpan.value ?? computeDecisionSpan(marginal, view.rule);
  const [min, max] = span;
  const { threshold, relevant, byFactor } = getRuleValues(getDisplayedRequest(), name, view);
  const decimalExponent = Math.floor(Math.log10((max - min) / 80));
  const roundToStep = (value: number): number => Number(formatToDecimalExponent(value, decimalExponent));

  const createCallbacks = (
    toChange: (x: number) => Partial<RuleValues>,
  ): Pick<HandleProps, "step" | "onMove" | "onRelease"> => ({
    step: 10 ** decimalExponent,
    onMove(x) {
      dragSpan.value = span;
      previewChange(createRulePatch(getDisplayedRequest(), name, view, toChange(x)));
    },
    onRelease() {
      dragSpan.value = undefined;
      void commitPreview();
    },
  });

  function computeRelevant(x: number): number | undefined {
    if (byFactor) return roundToStep(x) > 1 ? roundToStep(x) : undefined;
    return roundToStep(x - threshold) || undefined;
  }

  // Without a relevant distance, its handle is displayed just right of the threshold.
  const upperBound =
    relevant === undefined ? Math.max(threshold, min) + (max - min) / 16 : byFactor ? relevant : threshold + relevant;
  const handles: HandleProps[] = [
    {
      label: "Relevant distance",
      value: upperBound,
      limits: [threshold, Math.max(max, upperBound)],
      isHollow: true,
      ...createCallbacks((x) => ({ relevant: computeRelevant(x) })),
    },
    {
      label: "Threshold",
      value: threshold,
      limits: [Math.min(min, threshold), Math.max(max, threshold)],
      ...createCallbacks((x) => ({ threshold: roundToStep(x) })),
    },
  ];
  return (
    <Figure
      title="Drag the threshold (solid grip) and the relevant distance (hollow grip)"
      pictureTitle="Against the threshold"
      size="tall"
      subject={name}
      plot={() => createDecisionPlot(name, marginal, view.rule, span, view.sentence)}
      args={[marginal, view, min, max]}
      handles={handles}
    />
  );
}

export function DecisionTab(): VNode {
  const name = selectedQuantity.value;
  const queries = [useQuery("decision", { name }), useQuery("marginal", { name })] as const;
  const view = queries[0].result?.params.name === name ? queries[0].result.data : undefined;
  const marginal = queries[1].result?.params.name === name ? queries[1].result.data : undefined;
  const failed = queries.find(({ error }) => error !== undefined);
  return (
    <>
      <div class="form">
        <QuantitySelector />
        {view && <RuleFields name={name} view={view} />}
        <PercentSetting label="Guarantee with probability" field="guarantee" />
      </div>
      {failed?.error !== undefined && <ErrorMessage message={failed.error} onRetry={failed.retry} />}
      {view && marginal && <DecisionFigure name={name} view={view} marginal={marginal} />}
      <p class="lead" aria-live="polite">
        {view?.sentence}
      </p>
      <p class="note">The relevant distance is the smallest one from the threshold that would matter in practice.</p>
    </>
  );
}

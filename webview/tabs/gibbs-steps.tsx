import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { clamp } from "../../src/core/math/arrays";
import type { StepsView } from "../../src/core/results/queries/teaching";
import { formatCount, formatInteger } from "../../src/core/text/text";
import { createConditionalPlot } from "../charts/conditional";
import { createGibbsPathPlot } from "../charts/gibbs-path";
import { createPartialHistogramPlot } from "../charts/partial-histogram";
import { createPartialTracePlot } from "../charts/partial-trace";
import { NumberSetting } from "../components/controls/request-fields";
import { Slider } from "../components/controls/slider";
import { Button } from "../components/controls/toolkit";
import { ErrorMessage } from "../components/error-message";
import { Figure } from "../components/figure/figure";
import { ChainSelector, getSelectedGroupIndex, GroupSelector } from "../components/selectors";
import { getMetadata } from "../state/analysis";
import { isEditor } from "../state/host";
import { useMemory } from "../state/memory";
import { selectedChain } from "../state/selection";
import { useQuery } from "../state/use-query";

/** The first steps play slowly enough to read; later ones accelerate, so that the histogram visibly converges. */
const SLOW_STEP_COUNT = 12;
const [SLOW_DELAY_MS, FAST_DELAY_MS] = [630, 90];

function StepDetails({ view }: { view: StepsView }): VNode {
  const {
    step,
    burnIn,
    settling: { kept },
  } = view;
  const [symbolic, substituted, evaluated] = step.formulas;
  const histogramTitle =
    kept > 0
      ? `μ settling on its marginal: ${formatCount(kept, "kept draw")}`
      : `μ settles on its marginal after the burn-in of ${formatInteger(burnIn)}`;
  return (
    <>
      <div class="derivation" aria-live="polite">
        <h2>
          {`Iteration ${formatInteger(step.iteration)}${step.iteration <= burnIn ? ", in the burn-in" : ""}: draw ${step.drawn === "mu" ? "μ given σ²" : "σ² given μ"}`}
        </h2>
        <p class="formula">{symbolic}</p>
        <p class="formula">= {substituted}</p>
        <p class="formula">
          = {evaluated}, which gave <strong>{step.outcome}</strong>
        </p>
      </div>
      <div class="charts">
        <Figure title="The path on the contours" plot={createGibbsPathPlot} args={[view]} />
        <Figure title="The conditional being sampled" plot={createConditionalPlot} args={[view]} />
        <Figure title="The chain of μ" size="small" plot={createPartialTracePlot} args={[view, 0]} />
        <Figure title="The chain of σ²" size="small" plot={createPartialTracePlot} args={[view, 1]} />
      </div>
      <Figure title={histogramTitle} plot={createPartialHistogramPlot} args={[view]} />
    </>
  );
}

/** A step draws one parameter, so an iteration has two. */
export function GibbsStepsTab(): VNode {
  const [storedIndex = 0, setStepIndex] = useMemory<number>("gibbsStep");
  const isPlaying = useSignal(false);
  const { chains } = getMetadata();
  const lastIndex = 2 * chains[selectedChain.value].rows - 1;
  const { result, error, retry } = useQuery("steps", {
    group: getSelectedGroupIndex(),
    chain: selectedChain.value,
    half: Math.min(storedIndex, lastIndex),
  });
  const maxIndex = result ? result.data.total - 1 : lastIndex;
  const stepIndex = Math.min(storedIndex, maxIndex);
  const goToStep = (index: number): void => setStepIndex(clamp(Math.round(index), 0, maxIndex));

  function pauseAtStep(index: number): void {
    isPlaying.value = false;
    goToStep(index);
  }

  useEffect(() => {
    if (stepIndex >= maxIndex) isPlaying.value = false;
    if (!isPlaying.value) return undefined;
    const delay = stepIndex < SLOW_STEP_COUNT ? SLOW_DELAY_MS : FAST_DELAY_MS;
    const timer = setTimeout(() => goToStep(stepIndex + Math.max(1, stepIndex / 25)), delay);
    return () => clearTimeout(timer);
  }, [isPlaying.value, stepIndex, maxIndex]);

  return (
    <>
      <div class="form">
        <GroupSelector />
        {chains.length > 1 && <ChainSelector />}
        {isEditor && <NumberSetting label="Start from σ² =" field="start" placeholder="automatic" />}
      </div>
      <div class="form">
        <Button onClick={() => pauseAtStep(0)}>Restart</Button>
        <Button onClick={() => pauseAtStep(stepIndex - 1)}>Back</Button>
        <Button onClick={() => pauseAtStep(stepIndex + 1)}>Step</Button>
        <Button isPrimary onClick={() => (isPlaying.value = !isPlaying.value)}>
          {isPlaying.value ? "Pause" : "Play"}
        </Button>
        <Button onClick={() => pauseAtStep(2 * (result?.data.burnIn ?? 0))}>Skip the burn-in</Button>
        <Slider
          label="Position in the chain"
          fraction={Math.sqrt(stepIndex / Math.max(1, maxIndex))}
          onInput={(fraction) => pauseAtStep(fraction ** 2 * maxIndex)}
        />
      </div>
      {error !== undefined && <ErrorMessage message={error} onRetry={retry} />}
      {result && <StepDetails view={result.data} />}
    </>
  );
}

import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { FAMILIES } from "../../../../src/core/families/families";
import type { LabeledColumn } from "../../../../src/core/spec/request-formula";
import { type AnalysisRequest, MODEL_IDS, type ModelId } from "../../../../src/core/spec/request";
import { capitalizeText } from "../../../../src/core/text/text";
import { displayedRun } from "../../../state/analysis";
import { RESET_QUANTITY_REFERENCES } from "../../../state/patches";
import { changeRequest, getEditedRequest, type Patch } from "../../../state/request";
import { Select } from "../../controls/select";
import { Button } from "../../controls/toolkit";

const DATA_KINDS: Record<ModelId, string> = {
  normal: "Measurements",
  student: "Measurements with outliers",
  lognormal: "Positive, skewed values",
  bernoulli: "Yes or no",
  binomial: "Successes out of trials",
  poisson: "Counts or rates",
  negbinomial: "Counts that vary widely",
  ordinal: "Ratings",
};

function listModels({ file, counts, summaries, summaryTable }: AnalysisRequest): readonly ModelId[] {
  if (file !== undefined) return MODEL_IDS;
  if (counts) return ["binomial", "poisson"];
  return (summaries ?? summaryTable) ? ["normal"] : ["normal", "student", "lognormal", "bernoulli", "poisson"];
}

/** The model that the request names or implies, or else the one that the data decided. */
export function getEditedModel(): ModelId {
  const { model, trials, exposure, counts } = getEditedRequest();
  if (trials !== undefined || (counts && model !== "poisson")) return "binomial";
  return model ?? (exposure === undefined ? displayedRun.value?.metadata.data?.model : "poisson") ?? "normal";
}

function createModelPatch(model: ModelId): Patch {
  const [{ link, inputs }, previous] = [FAMILIES[model], FAMILIES[getEditedModel()]];
  const losesColumn = previous.inputs.some((input) => input !== "censoring" && !inputs.includes(input));
  return {
    ...RESET_QUANTITY_REFERENCES,
    model,
    trials: undefined,
    // A prior and a threshold are stated on their model's scale.
    prior: undefined,
    start: undefined,
    ...((model === "lognormal" || link !== previous.link) && { threshold: undefined, relevant: undefined }),
    ...(losesColumn && { predict: undefined }),
  };
}

interface ModelSelectProps {
  /** The columns that can hold trials. */
  trialColumns?: LabeledColumn[];
  /** Applied together with a change of model. */
  createExtraPatch?(): Patch;
}

/** Leads from the kind of data to the model. A model that needs trials, or would ignore censoring, asks first. */
export function ModelSelect({ trialColumns = [], createExtraPatch }: ModelSelectProps): VNode {
  const request = getEditedRequest();
  const pendingModel = useSignal<ModelId>();
  const options = listModels(request).map((id) => ({
    value: id,
    label: `${DATA_KINDS[id]}: ${capitalizeText(FAMILIES[id].label)}`,
  }));

  function applyModel(model: ModelId, patch?: Patch): void {
    pendingModel.value = undefined;
    void changeRequest({ ...createExtraPatch?.(), ...createModelPatch(model), ...patch });
  }

  function selectModel(model: ModelId): void {
    const needsTrials = model === "binomial" && request.file !== undefined;
    const isCensored = (request.leftCensored ?? request.rightCensored) !== undefined;
    if (model === getEditedModel()) pendingModel.value = undefined;
    else if (needsTrials || (isCensored && !FAMILIES[model].inputs.includes("censoring"))) pendingModel.value = model;
    else applyModel(model);
  }

  // Ticking "Out of" in the table of roles also answers the question.
  if (pendingModel.value === getEditedModel()) pendingModel.value = undefined;
  const pending = pendingModel.value;
  return (
    <>
      <Select label="Model" options={options} value={pending ?? getEditedModel()} onChange={selectModel} />
      {pending === "binomial" && (
        <Select<string | undefined>
          label="Out of which column?"
          options={[
            { value: undefined, label: "choose the trials" },
            ...trialColumns.map(({ reference, title }) => ({ value: reference, label: title })),
          ]}
          value={undefined}
          onChange={(trials) => applyModel(pending, { trials })}
        />
      )}
      {pending && pending !== "binomial" && (
        <>
          <span class="note">The {FAMILIES[pending].label} model has no censoring.</span>
          <Button onClick={() => applyModel(pending)}>Treat every value as exact</Button>
        </>
      )}
      {pending && <Button onClick={() => (pendingModel.value = undefined)}>Keep the present model</Button>}
    </>
  );
}

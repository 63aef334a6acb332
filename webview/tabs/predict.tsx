import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { FormulaView } from "../../src/core/results/queries/formula";
import type { AnalysisRequest } from "../../src/core/spec/request";
import { formatSignificant } from "../../src/core/text/numbers";
import { Link } from "../components/controls/link";
import { createOptions, Select } from "../components/controls/select";
import { Button, TextInput } from "../components/controls/toolkit";
import { ErrorText } from "../components/error-message";
import { Query } from "../components/query";
import { ResultTables } from "../components/result-tables";
import { canApply } from "../state/host";
import { useMemory } from "../state/memory";
import { omitIfEmpty } from "../state/patches";
import { changeRequest, getEditedRequest, type Patch } from "../state/request";

type PredictionValues = NonNullable<AnalysisRequest["predict"]>[number];

/** A thresholded or derived prediction would be left without its quantity. */
function createRemovalPatch(predict: PredictionValues[]): Patch {
  const { decisions = [], derive = [] } = getEditedRequest();
  const isIndependent = (text: string): boolean => !/\b(fitted|yNew)\b/.test(text);
  return {
    predict: omitIfEmpty(predict),
    decisions: omitIfEmpty(decisions.filter(({ quantity }) => isIndependent(quantity))),
    derive: omitIfEmpty(derive.filter(({ expression }) => isIndependent(expression))),
  };
}

function PredictionForm({ view: { predictors, formula, isImplied } }: { view: FormulaView }): VNode {
  const [draft = {}, setDraft] = useMemory<Record<string, string>>("predictionDraft");
  const error = useSignal<string>();
  const { predict = [], trials, exposure } = getEditedRequest();
  const denominator = trials ?? exposure;
  const getText = (name: string): string => (Object.hasOwn(draft, name) ? draft[name] : "");

  async function addPrediction(): Promise<void> {
    const entries = predictors.flatMap((predictor) => {
      const text = getText(predictor.name).trim();
      const isValid =
        text !== "" && (predictor.type === "numeric" || predictor.levels.includes(getText(predictor.name)));
      return isValid ? [[predictor.name, text]] : [];
    });
    const values = Object.fromEntries(entries) as PredictionValues;
    const others = predict.filter((other) => JSON.stringify(other) !== JSON.stringify(values));
    // A column with censored cells has a formula that the request does not state, and only a stated one predicts.
    const { success, threshold, relevant } = getEditedRequest();
    const statedFormula = { formula, columns: undefined, success, threshold, relevant };
    const patch = { ...(isImplied && canApply(statedFormula) && statedFormula), predict: [...others, values] };
    error.value = (await changeRequest(patch, true))?.message;
  }

  return (
    <>
      <div class="form">
        {predictors.map((predictor) => {
          const { name } = predictor;
          const setText = (text: string): void => setDraft({ ...draft, [name]: text });
          return predictor.type === "numeric" ? (
            <div key={name} class="text-field predictor">
              <TextInput
                label={name}
                value={getText(name)}
                placeholder={`${formatSignificant(predictor.min)} to ${formatSignificant(predictor.max)}`}
                onInput={setText}
                onKeyDown={({ key, isComposing }) => key === "Enter" && !isComposing && void addPrediction()}
              />
            </div>
          ) : (
            <Select
              key={name}
              label={name}
              options={[{ value: "", label: "any" }, ...createOptions(predictor.levels)]}
              value={predictor.levels.includes(getText(name)) ? getText(name) : ""}
              onChange={setText}
            />
          );
        })}
        <Button isPrimary onClick={() => void addPrediction()}>
          Predict
        </Button>
      </div>
      {error.value !== undefined && (
        <div class="field-error" role="alert">
          <ErrorText message={error.value} />
        </div>
      )}
      <p class="note">
        An empty predictor is held at its mean, and "any" averages over a factor's levels or stands for a new unit.
        {denominator !== undefined && ` An empty ${denominator} is 1.`}
      </p>
    </>
  );
}

export function PredictTab(): VNode {
  const { predict = [] } = getEditedRequest();
  return (
    <>
      <Query query="formula">{(view) => <PredictionForm view={view} />}</Query>
      {predict.length > 0 && (
        <>
          <Query query="predictions">{(table) => table.rows.length > 0 && <ResultTables tables={[table]} />}</Query>
          <p class="actions">
            <Link onClick={() => void changeRequest(createRemovalPatch(predict.slice(0, -1)))}>Remove the last</Link>
            {predict.length > 1 && <Link onClick={() => void changeRequest(createRemovalPatch([]))}>Remove all</Link>}
          </p>
        </>
      )}
    </>
  );
}

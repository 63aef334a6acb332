import type { VNode } from "preact";
import { DEFAULT_NORMAL_SETTINGS } from "../../../src/core/spec/analysis-spec";
import { METHODS } from "../../../src/core/models/conjugate/methods/methods";
import { METHOD_IDS } from "../../../src/core/spec/request";
import { getBaseName } from "../../../src/core/text/text";
import { getMetadata } from "../../state/analysis";
import { createBurnInChange, getBurnIn } from "../../state/burn-in";
import { isEditor } from "../../state/host";
import { changeRequest, getEditedRequest } from "../../state/request";
import { NumberSetting, PatchNumberField } from "../controls/request-fields";
import { Select } from "../controls/select";
import { ChainCheckbox } from "../selectors";
import { DeriveForm } from "./derive-form";

export function ChainsForm(): VNode {
  const { sampled, chains } = getMetadata();
  const request = getEditedRequest();
  const canSample = sampled && isEditor;
  const hasSeveralFiles = new Set(chains.map(({ file }) => file)).size > 1;
  const methods = METHOD_IDS.map((id) => ({ value: id, label: METHODS[id].label }));
  return (
    <>
      <div class="form">
        {canSample && getMetadata().capabilities.methodChoice && (
          <Select
            label="Method"
            options={methods}
            value={request.method ?? DEFAULT_NORMAL_SETTINGS.method}
            onChange={(method) => void changeRequest({ method })}
          />
        )}
        {canSample && (
          <PatchNumberField
            label="Chains"
            isCount
            value={request.chains}
            createPatch={(count) => ({ chains: count, excludeChains: undefined })}
          />
        )}
        {canSample && <NumberSetting label="Kept draws per chain" field="draws" isCount />}
        <PatchNumberField
          label="Burn-in"
          isCount
          value={getBurnIn(request)}
          createPatch={(burnIn) => (burnIn === undefined ? { burnIn } : createBurnInChange(request, burnIn))}
        />
        {canSample && <NumberSetting label="Thinning" field="thin" isCount />}
        {canSample && <NumberSetting label="Seed" field="seed" isCount />}
      </div>
      <div class="form" role="group" aria-label="Chains in use">
        {chains.map(({ file }, index) => (
          <ChainCheckbox
            index={index}
            label={`Chain ${index + 1}${file && hasSeveralFiles ? ` (${getBaseName(file)})` : ""}`}
          />
        ))}
      </div>
      {isEditor && <DeriveForm />}
    </>
  );
}

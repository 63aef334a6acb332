import { effect, untracked } from "@preact/signals";
import type { VNode } from "preact";
import { InputError } from "../../../src/core/errors";
import { formatList } from "../../../src/core/text/text";
import { displayedRun } from "../../state/analysis";
import { type Definition, parseDefinition, referencesQuantity, upsertDefinition } from "../../state/definitions";
import { readMemory, writeMemory } from "../../state/memory";
import { omitIfEmpty } from "../../state/patches";
import { changeRequest, getEditedRequest, type Patch } from "../../state/request";
import { updateSelection } from "../../state/selection";
import { PatchTextField } from "../controls/request-fields";
import { Button } from "../controls/toolkit";

const MEMORY_KEY = "definitions";

function appendRemembered(active: Definition[]): Definition[] {
  const remembered = readMemory<Definition[]>(MEMORY_KEY) ?? [];
  return [...active, ...remembered.filter(({ name }) => active.every((other) => other.name !== name))];
}

// Runs while the form is closed too, because a change of model or groups removes the definitions from the request.
effect(() => {
  const applied = displayedRun.value?.request.derive;
  if (applied) untracked(() => writeMemory(MEMORY_KEY, appendRemembered(applied)));
});

function createDefinitionPatch(definition: Definition): Patch {
  if (definition.expression === "") throw new InputError(`${definition.name} needs an expression, such as sigma / mu.`);
  return { derive: upsertDefinition(getEditedRequest().derive ?? [], definition) };
}

interface DefinitionRowProps {
  definition: Definition;
  onRemove(): void;
}

function DefinitionRow({ definition: { name, expression }, onRemove }: DefinitionRowProps): VNode {
  const { derive = [] } = getEditedRequest();
  const isActive = derive.some((other) => other.name === name);
  const dependents = derive.filter((other) => other.name !== name && referencesQuantity(other, name));
  return (
    <div class="form">
      <PatchTextField
        label={`${name} =`}
        isWide
        value={expression}
        createPatch={(text = "") => createDefinitionPatch({ name, expression: text })}
      />
      {!isActive && (
        <Button onClick={() => void changeRequest(createDefinitionPatch({ name, expression }))}>Derive again</Button>
      )}
      {isActive && dependents.length > 0 ? (
        <span class="note">Used by {formatList(dependents.map((dependent) => dependent.name))}</span>
      ) : (
        <Button onClick={onRemove}>Remove</Button>
      )}
    </div>
  );
}

/** Derived quantities. Those no longer in the request stay listed, and can be derived again. */
export function DeriveForm(): VNode {
  const { derive = [], decisions = [] } = getEditedRequest();

  async function removeDefinition(name: string): Promise<void> {
    await changeRequest({
      derive: omitIfEmpty(derive.filter((other) => other.name !== name)),
      decisions: omitIfEmpty(decisions.filter(({ quantity }) => quantity !== name)),
    });
    writeMemory(
      MEMORY_KEY,
      appendRemembered([]).filter((other) => other.name !== name),
    );
  }

  return (
    <>
      <div class="form">
        <PatchTextField
          label="Derive a quantity"
          placeholder="cv = sigma / mu"
          isWide
          value=""
          createPatch={(text = "") => createDefinitionPatch(parseDefinition(text))}
          onApplied={(text = "") => updateSelection({ quantity: parseDefinition(text).name })}
        />
      </div>
      {appendRemembered(derive).map((definition) => (
        <DefinitionRow
          key={definition.name}
          definition={definition}
          onRemove={() => void removeDefinition(definition.name)}
        />
      ))}
    </>
  );
}

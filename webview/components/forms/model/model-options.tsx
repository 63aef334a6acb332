import type { VNode } from "preact";
import { FAMILIES } from "../../../../src/core/families/families";
import { findTableColumn, type LabeledColumn } from "../../../../src/core/spec/request-formula";
import { quoteColumnName } from "../../../../src/core/formula/variable";
import type { FormulaView } from "../../../../src/core/results/queries/formula";
import { parsePlainNumber } from "../../../../src/core/spec/typed-number";
import { displayedRun } from "../../../state/analysis";
import { useMemory } from "../../../state/memory";
import type { ModelEditor } from "../../../state/model-editor";
import { omitIfEmpty, RESET_QUANTITY_REFERENCES } from "../../../state/patches";
import { changeRequest, getEditedRequest, type Patch } from "../../../state/request";
import { FlagSetting, PatchTextField } from "../../controls/request-fields";
import { createOptions, Select } from "../../controls/select";
import { Button, Checkbox } from "../../controls/toolkit";
import { Query } from "../../query";
import { getEditedModel } from "./model-select";

const MAX_FLAG_LABEL_COUNT = 4;

const CENSORING_LABELS = {
  rightCensored: "True value is higher (right-censored)",
  leftCensored: "True value is lower (left-censored)",
};

/** The conditions that test a flag column. If its first rows have one value, the other is stated by negation. */
function listFlagConditions({ reference, numeric, labels = [] }: LabeledColumn): string[] {
  if (labels.length > MAX_FLAG_LABEL_COUNT) return [];
  const literals = numeric
    ? labels.map(parsePlainNumber).filter(Number.isFinite).map(String)
    : labels.map((label) => (label.includes('"') ? `'${label}'` : `"${label}"`));
  const operators = literals.length === 1 ? ["==", "!="] : ["=="];
  return literals
    .sort()
    .flatMap((literal) => operators.map((operator) => `${quoteColumnName(reference)} ${operator} ${literal}`));
}

function CensoringFields({ editor, field }: { editor: ModelEditor; field: keyof typeof CENSORING_LABELS }): VNode {
  const value = editor.request[field];
  const conditions = editor.columns.filter((column) => column !== editor.responseColumn).flatMap(listFlagConditions);
  const createPatch = (condition?: string): Patch => ({
    // Censoring takes a difference of columns only in a formula.
    ...(editor.request.minus !== undefined && editor.createGrowthPatch()),
    ...RESET_QUANTITY_REFERENCES,
    [field]: condition,
  });
  return (
    <div class="form">
      <Select<string | undefined>
        label={CENSORING_LABELS[field]}
        options={[
          { value: undefined, label: "in no row" },
          ...createOptions([...new Set([...conditions, value ?? []].flat())]),
        ]}
        value={value}
        onChange={(condition) => void changeRequest(createPatch(condition))}
      />
      <PatchTextField
        label={`Or ${field === "rightCensored" ? "right" : "left"}-censored where`}
        placeholder={field === "rightCensored" ? "time >= 30" : "level <= 0.5"}
        isWide
        value={value}
        createPatch={createPatch}
      />
    </div>
  );
}

function SigmaSelect({ editor }: { editor: ModelEditor }): VNode {
  const selected = findTableColumn(editor.columns, editor.request.sigmaBy);
  const candidates = editor.columns.filter(
    (column) => column === selected || (column !== editor.responseColumn && (column.labels || !column.numeric)),
  );
  const hasGroupSpreads = !displayedRun.value?.metadata.capabilities.formula && editor.request.by !== undefined;
  return (
    <Select<string | undefined>
      label="A separate spread for each"
      options={[
        { value: undefined, label: hasGroupSpreads ? "compared group" : "none: one spread" },
        ...candidates.map(({ reference, title }) => ({ value: reference, label: title })),
      ]}
      value={selected?.reference}
      onChange={(sigmaBy) =>
        void changeRequest({ ...editor.createGrowthPatch(), ...RESET_QUANTITY_REFERENCES, predict: undefined, sigmaBy })
      }
    />
  );
}

function LevelOrderFields({ categories }: { categories?: string[] }): VNode {
  const levels = getEditedRequest().levels ?? categories;
  const createPatch = (order: string[]): Patch => ({ ...RESET_QUANTITY_REFERENCES, levels: omitIfEmpty(order) });
  return (
    <div class="form">
      <PatchTextField
        label="Levels, from lowest to highest"
        placeholder="poor; fair; good"
        isWide
        value={levels?.join("; ")}
        createPatch={(text = "") =>
          createPatch(text.split(text.includes(";") ? /\s*;\s*/ : /\s*,\s*|\s+<\s+/).filter(Boolean))
        }
      />
      {levels && <Button onClick={() => void changeRequest(createPatch(levels.toReversed()))}>Reverse</Button>}
    </div>
  );
}

/** The settings that the kind of response needs. They are never folded away. */
export function ResponseOptions({ editor: { request, responseColumn } }: { editor: ModelEditor }): VNode | null {
  if (getEditedModel() === "ordinal") {
    if (!displayedRun.value?.metadata.capabilities.formula) return <LevelOrderFields />;
    return <Query query="formula">{({ categories }) => <LevelOrderFields categories={categories} />}</Query>;
  }
  const { success } = request;
  if (success === undefined && responseColumn?.numeric !== false) return null;
  const labels = new Set([...(responseColumn?.labels ?? []), success ?? []].flat());
  return (
    <div class="form">
      <Select<string | undefined>
        label="Counts as a success"
        options={[
          ...(success === undefined ? [{ value: undefined, label: "automatic" }] : []),
          ...createOptions([...labels]),
        ]}
        value={success}
        onChange={(label) => void changeRequest({ success: label })}
      />
    </div>
  );
}

/** The compared factors, where the table of roles cannot state them, and the baseline of any factor. */
function FactorFields({ editor, factors }: { editor: ModelEditor; factors: FormulaView["factors"] }): VNode {
  const { by, baseline } = editor.request;
  const compared = by ?? factors.filter(({ isCompared }) => isCompared).map(({ name }) => name);
  const levels = factors.flatMap(({ name, levels: labels }) => labels.toSorted().map((label) => `${name}=${label}`));
  return (
    <div class="form">
      {levels.length > 0 && (
        <Select<string | undefined>
          label="Baseline level"
          options={[
            { value: undefined, label: "each factor's first" },
            ...createOptions([...new Set([...levels, baseline ?? []].flat())]),
          ]}
          value={baseline}
          onChange={(level) => void changeRequest({ ...RESET_QUANTITY_REFERENCES, baseline: level })}
        />
      )}
      {!editor.roles &&
        factors.map(({ name }) => (
          <Checkbox
            key={name}
            label={`Compare ${name}`}
            checked={compared.includes(name)}
            onChange={(isChecked) =>
              void changeRequest({
                ...RESET_QUANTITY_REFERENCES,
                by: omitIfEmpty(isChecked ? [...compared, name] : compared.filter((other) => other !== name)),
              })
            }
          />
        ))}
    </div>
  );
}

/** The less common settings of a table's model. They start unfolded if one is in use. */
export function MoreOptions({ editor }: { editor: ModelEditor }): VNode {
  const { leftCensored, rightCensored, sigmaBy, allowDependence } = editor.request;
  const [isOpen = Boolean(leftCensored ?? rightCensored ?? sigmaBy ?? allowDependence), setOpen] =
    useMemory<boolean>("moreModelOptions");
  const { inputs } = FAMILIES[getEditedModel()];
  const isRegression = displayedRun.value?.metadata.capabilities.formula ?? editor.hasFormula;
  const subjects = [
    inputs.includes("censoring") && "censoring",
    inputs.includes("sigmaGroups") && "spread",
    isRegression ? "baseline" : "dependence",
  ];
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>More: {subjects.filter(Boolean).join(", ")}</summary>
      {inputs.includes("censoring") && <CensoringFields editor={editor} field="rightCensored" />}
      {inputs.includes("censoring") && <CensoringFields editor={editor} field="leftCensored" />}
      <div class="form">
        {inputs.includes("sigmaGroups") && <SigmaSelect editor={editor} />}
        {!isRegression && <DependenceSetting />}
      </div>
      {isRegression && displayedRun.value && (
        <Query query="formula">{({ factors }) => <FactorFields editor={editor} factors={factors} />}</Query>
      )}
    </details>
  );
}

export function DependenceSetting(): VNode {
  return <FlagSetting label="Allow for dependence between neighbouring rows" field="allowDependence" />;
}

import type { VNode } from "preact";
import { InputError } from "../../../src/core/errors";
import { listRoleVariables, removeRoleVariables } from "../../../src/core/formula/edit-roles";
import { RESPONSE_INDEX } from "../../../src/core/formula/formula";
import { type LabeledColumn, parseRoleVariable } from "../../../src/core/spec/request-formula";
import type { ColumnRoles } from "../../../src/core/formula/roles";
import { listVariableColumns } from "../../../src/core/formula/variable";
import { ModelEditor } from "../../state/model-editor";
import { changeRequest, getEditedRequest, type Patch } from "../../state/request";
import { useTableColumns } from "../../state/use-table-columns";
import { Link } from "../controls/link";
import { PatchTextField } from "../controls/request-fields";
import { Select } from "../controls/select";
import { readRejectedText } from "../controls/text-field";
import { DependenceSetting, MoreOptions, ResponseOptions } from "./model/model-options";
import { ModelSelect } from "./model/model-select";
import { RoleTable } from "./model/role-table";

const FORMULA_LABEL = "Formula";

function createEmptyRoles({ formula }: ModelEditor): ColumnRoles {
  return { response: formula?.variables[RESPONSE_INDEX].text ?? "y", compare: [], adjustFor: [], belongTo: [] };
}

function createResponsePatch(editor: ModelEditor, column: LabeledColumn): Patch {
  const { roles, formula } = editor;
  if (!roles && formula) {
    // The right side stays as it was typed.
    const { formula: source, ...patch } = editor.createResponsePatch(column, createEmptyRoles(editor));
    const rightSide = formula.source.replace(/^(?:`[^`]*`|[^~])*/, "");
    return { ...patch, formula: source?.replace(/~ 1$/, () => rightSide), by: editor.request.by };
  }
  const currentRoles = roles ?? createEmptyRoles(editor);
  const usesColumn = (variable: string): boolean =>
    editor.findColumn(variable) === column ||
    listVariableColumns(parseRoleVariable(variable)).includes(column.reference);
  const variables = (["compare", "adjustFor", "belongTo"] as const).flatMap((role) =>
    listRoleVariables(currentRoles, role),
  );
  return editor.createResponsePatch(column, removeRoleVariables(currentRoles, variables.filter(usesColumn)));
}

function ResponseSelect({ editor }: { editor: ModelEditor }): VNode {
  const { columns, responseColumn, formula } = editor;
  const expression = { value: undefined, label: formula?.variables[RESPONSE_INDEX].text ?? "none" };
  return (
    <Select<string | undefined>
      label="Response"
      options={[
        ...(responseColumn ? [] : [expression]),
        ...columns.map(({ reference, title }) => ({ value: reference, label: title })),
      ]}
      value={responseColumn?.reference}
      onChange={(selected) => {
        const column = columns.find(({ reference }) => reference === selected);
        if (column) void changeRequest(createResponsePatch(editor, column));
      }}
    />
  );
}

/** A formula that failed may only need another model, so it is submitted again with one. */
function createRejectedFormulaPatch(editor: ModelEditor): Patch {
  const source = readRejectedText(FORMULA_LABEL)?.trim();
  try {
    return source ? editor.createTypedPatch(source) : {};
  } catch (error) {
    if (error instanceof InputError) return {};
    throw error;
  }
}

function TableModelForm(): VNode {
  const editor = new ModelEditor(getEditedRequest(), useTableColumns());
  const { request, columns, responseColumn, hasFormula, formula, roles } = editor;
  const hasColumnGroups = (request.columns?.length ?? 0) > 1;
  return (
    <>
      <div class="form">
        {columns.length > 0 && <ResponseSelect editor={editor} />}
        <ModelSelect
          trialColumns={columns.filter((column) => column.numeric && column !== responseColumn)}
          createExtraPatch={() => createRejectedFormulaPatch(editor)}
        />
      </div>
      <ResponseOptions editor={editor} />
      {hasColumnGroups && (
        <p class="note">This analysis compares several columns. A formula has one response, and drops the others.</p>
      )}
      <RoleTable editor={editor} />
      {formula && !roles && (
        <p class="note">
          Roles cannot state this formula, so edit it as text.{" "}
          <Link onClick={() => void changeRequest(editor.createRolesPatch(createEmptyRoles(editor)))}>
            Start again with roles
          </Link>
        </p>
      )}
      <div class="form formula-field">
        <PatchTextField
          label={FORMULA_LABEL}
          isWide
          value={hasColumnGroups ? undefined : editor.source}
          placeholder="y ~ group + x + (1 | subject)"
          createPatch={(source) => (source ? editor.createTypedPatch(source) : editor.createRemovalPatch())}
        />
      </div>
      {hasFormula && (
        <p class="note">
          <Link onClick={() => void changeRequest(editor.createRemovalPatch())}>Remove the formula</Link> to analyse the
          response alone, in its compared groups.
        </p>
      )}
      <MoreOptions editor={editor} />
    </>
  );
}

export function ModelForm(): VNode {
  const { file, values, simulate } = getEditedRequest();
  if (file !== undefined) return <TableModelForm />;
  return (
    <div class="form">
      <ModelSelect />
      {(values ?? simulate) && <DependenceSetting />}
    </div>
  );
}

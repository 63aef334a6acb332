import { useSignal } from "@preact/signals";
import { Fragment, type VNode } from "preact";
import {
  addRoleVariable,
  type FormulaRole,
  listRoleVariables,
  removeRoleVariables,
} from "../../../../src/core/formula/edit-roles";
import { findTableColumn, formatColumnVariable, type LabeledColumn } from "../../../../src/core/spec/request-formula";
import { formatCount } from "../../../../src/core/text/text";
import type { ModelEditor } from "../../../state/model-editor";
import { RESET_QUANTITY_REFERENCES } from "../../../state/patches";
import { changeRequest, type Patch } from "../../../state/request";
import { TextInput } from "../../controls/toolkit";
import { RoleOptions } from "./role-options";

const MIN_FILTERED_COUNT = 9;
const MAX_UNUSED_ROW_COUNT = 50;

const FORMULA_ROLES = ["compare", "adjustFor", "belongTo"] as const;
const COUNT_ROLES = ["trials", "exposure", "weights"] as const;
const ALL_ROLES = [...FORMULA_ROLES, ...COUNT_ROLES];
type Role = (typeof ALL_ROLES)[number];

const ROLE_TEXTS: Record<Role, { label: string; hint: string }> = {
  compare: { label: "Compare", hint: "What the answer is about: a treatment, or a dose" },
  adjustFor: { label: "Adjust for", hint: "What is held equal in the comparison" },
  belongTo: { label: "Rows belong to", hint: "A unit with several rows: a subject, a litter, a batch" },
  trials: { label: "Out of", hint: "The trials, of which the response counts the successes" },
  exposure: { label: "Per", hint: "The time, area or population in which the response was counted" },
  weights: { label: "Count", hint: "How many observations each row stands for" },
};

/** A column of the table or, without `column`, an expression in the formula. */
interface RoleRow {
  title: string;
  column?: LabeledColumn;
  /** The variables of the formula that are this row. */
  variables: string[];
  activeRoles: Role[];
}

function isFormulaRole(role: Role): role is FormulaRole {
  return FORMULA_ROLES.includes(role as FormulaRole);
}

function listRoleRows(editor: ModelEditor): RoleRow[] {
  const { roles, request, columns, responseColumn } = editor;
  const rows = new Map<LabeledColumn | string, RoleRow>(
    columns.map((column) => [column, { title: column.title, column, variables: [], activeRoles: [] }]),
  );
  for (const role of FORMULA_ROLES) {
    for (const variable of roles ? listRoleVariables(roles, role) : []) {
      const key = editor.findColumn(variable) ?? variable;
      const row = rows.get(key) ?? { title: variable, variables: [], activeRoles: [] };
      rows.set(key, { ...row, variables: [...row.variables, variable], activeRoles: [...row.activeRoles, role] });
    }
  }
  for (const role of COUNT_ROLES)
    rows.get(findTableColumn(columns, request[role]) as LabeledColumn)?.activeRoles.push(role);
  if (responseColumn) rows.delete(responseColumn);
  return [...rows.values()];
}

/** Trials and exposures each imply their model, and exclude each other. */
function createCountPatch({ request }: ModelEditor, role: (typeof COUNT_ROLES)[number], column?: string): Patch {
  if (role === "weights") return { weights: column };
  const countModel = request.model === "negbinomial" ? request.model : "poisson";
  return {
    ...RESET_QUANTITY_REFERENCES,
    predict: undefined,
    threshold: undefined,
    relevant: undefined,
    trials: role === "trials" ? column : undefined,
    exposure: role === "exposure" ? column : undefined,
    model: role === "exposure" ? countModel : column === undefined ? undefined : "binomial",
  };
}

/** A row has one role, so `role` replaces the others. An active `role` is removed. */
function createTogglePatch(editor: ModelEditor, { column, variables, activeRoles }: RoleRow, role: Role): Patch {
  const isAdded = !activeRoles.includes(role);
  const patches = COUNT_ROLES.filter((other) => activeRoles.includes(other)).map((other) =>
    createCountPatch(editor, other),
  );
  if (isAdded && !isFormulaRole(role)) patches.push(createCountPatch(editor, role, column?.reference));
  if (editor.roles && (isFormulaRole(role) || variables.length > 0)) {
    const remaining = removeRoleVariables(editor.roles, variables);
    const isFactor = role !== "belongTo" && (column?.labels?.length === 2 || variables[0]?.startsWith("factor("));
    const variable = column ? formatColumnVariable(column, isFactor) : variables[0];
    const roles = isAdded && isFormulaRole(role) ? addRoleVariable(remaining, role, variable) : remaining;
    patches.unshift(editor.createRolesPatch(roles));
  }
  return Object.assign({}, ...patches) as Patch;
}

function RoleCell({ editor, row, role }: { editor: ModelEditor; row: RoleRow; role: Role }): VNode {
  const isOffered = isFormulaRole(role) ? editor.roles !== undefined : row.column?.numeric;
  if (!isOffered && !row.activeRoles.includes(role)) return <td />;
  return (
    <td>
      <label title={ROLE_TEXTS[role].hint}>
        <input
          type="checkbox"
          aria-label={`${ROLE_TEXTS[role].label} ${row.title}`}
          checked={row.activeRoles.includes(role)}
          onChange={() => void changeRequest(createTogglePatch(editor, row, role))}
        />
      </label>
    </td>
  );
}

/** The table's columns against the roles. A row that has a role is listed whatever the filter. */
export function RoleTable({ editor }: { editor: ModelEditor }): VNode | null {
  const search = useSignal("");
  const rows = listRoleRows(editor);
  if (rows.length === 0) return null;
  const matches = rows.filter(({ title }) => title.toLowerCase().includes(search.value.trim().toLowerCase()));
  const listedMatches = new Set(matches.slice(0, MAX_UNUSED_ROW_COUNT));
  const listedRows = rows.filter((row) => row.activeRoles.length > 0 || listedMatches.has(row));
  const omittedCount = matches.filter((row) => !listedRows.includes(row)).length;
  return (
    <>
      {(rows.length >= MIN_FILTERED_COUNT || search.value !== "") && (
        <div class="form">
          <div class="text-field wide">
            <TextInput
              label={`Find among ${formatCount(rows.length, "column")}`}
              value={search.value}
              onInput={(text) => (search.value = text)}
            />
          </div>
        </div>
      )}
      <div class="scroller roles" role="group" aria-label="Roles of the columns">
        <table>
          <thead>
            <tr>
              <th scope="col">Column</th>
              {ALL_ROLES.map((role) => (
                <th scope="col" title={ROLE_TEXTS[role].hint}>
                  {ROLE_TEXTS[role].label}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {listedRows.map((row) => (
              <Fragment key={row.column?.reference ?? row.title}>
                <tr class={row.activeRoles.length > 0 ? "assigned" : undefined}>
                  <th scope="row" title={row.title}>
                    {row.title}
                  </th>
                  {ALL_ROLES.map((role) => (
                    <RoleCell editor={editor} row={row} role={role} />
                  ))}
                </tr>
                {[...new Set(row.variables)].map((variable) => (
                  <RoleOptions
                    editor={editor}
                    variable={variable}
                    title={row.title}
                    columnCount={ALL_ROLES.length + 1}
                  />
                ))}
              </Fragment>
            ))}
          </tbody>
        </table>
      </div>
      {omittedCount > 0 && <p class="note">{formatCount(omittedCount, "more column")}. Type a name to find one.</p>}
    </>
  );
}

import type { VNode } from "preact";
import { replaceFixedVariable, updateRoleOptions } from "../../../../src/core/formula/edit-roles";
import { formatColumnVariable, isFactorVariable, parseRoleVariable } from "../../../../src/core/spec/request-formula";
import type { ColumnRoles } from "../../../../src/core/formula/roles";
import type { ModelEditor } from "../../../state/model-editor";
import { changeRequest } from "../../../state/request";

interface RoleOption {
  label: string;
  checked: boolean;
  toggledRoles: ColumnRoles;
}

const getLabel = (variable: string): string => parseRoleVariable(variable).label;

function listFixedOptions(editor: ModelEditor, roles: ColumnRoles, variable: string): RoleOption[] {
  const adjustment = roles.adjustFor.find((role) => role.variable === variable);
  const column = editor.findColumn(variable);
  const options: RoleOption[] = [];
  if (column?.numeric && (adjustment || roles.compare.includes(variable))) {
    const { isFactor } = parseRoleVariable(variable);
    const toggledRoles = replaceFixedVariable(roles, variable, formatColumnVariable(column, !isFactor));
    options.push({ label: "as groups", checked: isFactor, toggledRoles });
  }
  if (adjustment && roles.compare.length > 0) {
    const { hasInteraction } = adjustment;
    options.push({
      label: `interaction with ${roles.compare.map(getLabel).join(" and ")}`,
      checked: hasInteraction,
      toggledRoles: updateRoleOptions(roles, "adjustFor", variable, { hasInteraction: !hasInteraction }),
    });
  }
  return options;
}

function listUnitOptions({ columns }: ModelEditor, roles: ColumnRoles, variable: string): RoleOption[] {
  const unit = roles.belongTo.find((role) => role.variable === variable);
  if (!unit) return [];
  const slopeOptions = roles.compare.slice(0, 1).map((compared) => ({
    label: `${isFactorVariable(parseRoleVariable(compared), columns) ? "effect" : "slope"} of ${getLabel(compared)} per unit`,
    checked: unit.hasSlope,
    toggledRoles: updateRoleOptions(roles, "belongTo", variable, { hasSlope: !unit.hasSlope }),
  }));
  const nestingOptions = roles.belongTo
    .filter((outer) => outer.variable !== variable && outer.nestedIn !== variable)
    .map(({ variable: outer }) => ({
      label: `nested in ${getLabel(outer)}`,
      checked: unit.nestedIn === outer,
      toggledRoles: updateRoleOptions(roles, "belongTo", variable, {
        nestedIn: unit.nestedIn === outer ? undefined : outer,
      }),
    }));
  return [...slopeOptions, ...nestingOptions];
}

interface RoleOptionsProps {
  editor: ModelEditor;
  variable: string;
  /** The title of the row above. */
  title: string;
  columnCount: number;
}

/** The table row under a variable's roles, with the options of those roles. */
export function RoleOptions({ editor, variable, title, columnCount }: RoleOptionsProps): VNode | null {
  const roles = editor.roles as ColumnRoles;
  const options = [...listFixedOptions(editor, roles, variable), ...listUnitOptions(editor, roles, variable)];
  if (options.length === 0) return null;
  return (
    <tr class="role-options">
      <td colSpan={columnCount}>
        {options.map(({ label, checked, toggledRoles }) => (
          <label key={label}>
            <input
              type="checkbox"
              aria-label={`${title}: ${label}`}
              checked={checked}
              onChange={() => void changeRequest(editor.createRolesPatch(toggledRoles))}
            />
            {label}
          </label>
        ))}
      </td>
    </tr>
  );
}

import type { ColumnRoles } from "./roles";

export type FormulaRole = "compare" | "adjustFor" | "belongTo";

export function listRoleVariables(roles: ColumnRoles, role: FormulaRole): string[] {
  return role === "compare" ? roles.compare : roles[role].map(({ variable }) => variable);
}

/** Removes `variables` from every role, and the interactions, slopes and nesting that depend on them. */
export function removeRoleVariables(roles: ColumnRoles, variables: string[]): ColumnRoles {
  const compare = roles.compare.filter((variable) => !variables.includes(variable));
  return {
    response: roles.response,
    compare,
    adjustFor: roles.adjustFor
      .filter(({ variable }) => !variables.includes(variable))
      .map((role) => ({ ...role, hasInteraction: role.hasInteraction && compare.length > 0 })),
    belongTo: roles.belongTo
      .filter(({ variable }) => !variables.includes(variable))
      .map(({ variable, nestedIn, hasSlope }) => ({
        variable,
        nestedIn: variables.find((removed) => removed === nestedIn) ? undefined : nestedIn,
        hasSlope: hasSlope && compare[0] === roles.compare[0],
      })),
  };
}

export function addRoleVariable(roles: ColumnRoles, role: FormulaRole, variable: string): ColumnRoles {
  switch (role) {
    case "compare":
      return { ...roles, compare: [...roles.compare, variable] };
    case "adjustFor":
      return { ...roles, adjustFor: [...roles.adjustFor, { variable, hasInteraction: false }] };
    case "belongTo":
      return { ...roles, belongTo: [...roles.belongTo, { variable, hasSlope: false }] };
  }
}

/** Replaces a compared or adjusted `variable`, as `x` by `factor(x)`. */
export function replaceFixedVariable(roles: ColumnRoles, variable: string, replacement: string): ColumnRoles {
  const replace = (text: string): string => (text === variable ? replacement : text);
  return {
    ...roles,
    compare: roles.compare.map(replace),
    adjustFor: roles.adjustFor.map((role) => ({ ...role, variable: replace(role.variable) })),
  };
}

export function updateRoleOptions<Role extends "adjustFor" | "belongTo">(
  roles: ColumnRoles,
  role: Role,
  variable: string,
  options: Partial<ColumnRoles[Role][number]>,
): ColumnRoles {
  return {
    ...roles,
    [role]: roles[role].map((entry) => (entry.variable === variable ? { ...entry, ...options } : entry)),
  };
}

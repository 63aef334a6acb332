import { InputError } from "../../src/core/errors";
import { type Formula, parseFormula, RESPONSE_INDEX } from "../../src/core/formula/formula";
import {
  createColumnsChange,
  createFormulaChange,
  findTableColumn,
  formatColumnVariable,
  getRequestFormula,
  getRolesBy,
  inferRequestRoles,
  isFactorVariable,
  isRatingColumn,
  type LabeledColumn,
  parseRoleVariable,
  RESET_RESPONSE_FIELDS,
  retainComparedFactors,
} from "../../src/core/spec/request-formula";
import { type ColumnRoles, formatRoleFormula } from "../../src/core/formula/roles";
import { getVariableColumn } from "../../src/core/formula/variable";
import type { AnalysisRequest } from "../../src/core/spec/request";
import { displayedRun } from "./analysis";
import { readMemory, writeMemory } from "./memory";
import { omitIfEmpty, RESET_QUANTITY_REFERENCES } from "./patches";
import type { Patch } from "./request";

const MAX_REMEMBERED_ROLES = 8;

/** Settings that only an analysis without a formula has. They return when the formula is removed. */
const COLUMN_ONLY_FIELDS = ["prior", "method", "start", "allowDependence", "bayesFactor", "priorOdds"] as const;

interface SuspendedSettings {
  /** The response and the model that `settings` were stated for. */
  key: string;
  settings: Patch;
}

function tryParseFormula(source: string): Formula | undefined {
  try {
    return parseFormula(source);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** The model of a table's `request` as a formula and as roles, with the patches that change it. */
export class ModelEditor {
  /** Without a formula in `request`, the one that states its response and groups. */
  readonly source: string;
  /** Undefined if `source` has a mistake. */
  readonly formula?: Formula;
  /** Undefined if roles cannot state `formula`. */
  readonly roles?: ColumnRoles;

  constructor(
    readonly request: AnalysisRequest,
    readonly columns: LabeledColumn[],
  ) {
    const analyzedTitle = displayedRun.value?.metadata.data?.table?.columns[0]?.title;
    this.source = getRequestFormula(request, columns, analyzedTitle);
    this.formula = tryParseFormula(this.source);
    // Several sets of roles give one formula, so the set that the user chose takes precedence over the inferred one.
    this.roles =
      this.listRememberedRoles().find((roles) => this.matchesRequest(roles)) ??
      (this.formula && inferRequestRoles(this.formula, request.by));
  }

  get hasFormula(): boolean {
    return this.request.formula !== undefined;
  }

  get responseColumn(): LabeledColumn | undefined {
    return findTableColumn(this.columns, this.formula && getVariableColumn(this.formula.variables[RESPONSE_INDEX]));
  }

  /** The column that `variable` is, plain or in `factor(...)`. */
  findColumn(variable: string): LabeledColumn | undefined {
    return findTableColumn(this.columns, getVariableColumn(parseRoleVariable(variable)));
  }

  /** Throws an `InputError` for a mistake in `source`. */
  createTypedPatch(source: string): Patch {
    const next = parseFormula(source);
    return this.createPatch(next, retainComparedFactors(this.request, next, this.columns));
  }

  /** An analysis without a formula stays one while `roles` only compare groups. */
  createRolesPatch(roles: ColumnRoles): Patch {
    writeMemory("roles", [roles, ...this.listRememberedRoles()].slice(0, MAX_REMEMBERED_ROLES));
    const compared = roles.compare.map(parseRoleVariable);
    const needsFormula =
      roles.adjustFor.length + roles.belongTo.length > 0 ||
      compared.some((variable) => !isFactorVariable(variable, this.columns));
    if (this.hasFormula || needsFormula) {
      return this.createPatch(parseFormula(formatRoleFormula(roles)), getRolesBy(roles, this.columns));
    }
    return { ...RESET_QUANTITY_REFERENCES, by: omitIfEmpty(compared.map(({ label }) => label)) };
  }

  /** `roles` are those that remain for the other columns. The new response decides the model. */
  createResponsePatch(column: LabeledColumn, roles: ColumnRoles): Patch {
    const patch = this.createRolesPatch({ ...roles, response: formatColumnVariable(column) });
    return {
      ...patch,
      ...(!this.hasFormula && { columns: [column.reference], minus: undefined }),
      ...RESET_RESPONSE_FIELDS,
      ...(findTableColumn(this.columns, this.request.weights) === column && { weights: undefined }),
      model: isRatingColumn(column) ? "ordinal" : undefined,
    };
  }

  /** For a setting that needs a formula. It is empty if the request has one. */
  createGrowthPatch(): Patch {
    return this.hasFormula ? {} : this.createTypedPatch(this.source);
  }

  createRemovalPatch(): Patch {
    const change = this.formula && createColumnsChange(this.request, this.formula, this.columns);
    const suspended = readMemory<SuspendedSettings>("suspendedSettings");
    return { formula: undefined, ...change, ...(suspended?.key === this.getSettingsKey() && suspended.settings) };
  }

  private getSettingsKey(): string {
    return JSON.stringify([this.formula?.variables[RESPONSE_INDEX].text, this.request.model]);
  }

  private createPatch(next: Formula, by?: string[]): Patch {
    if (!this.hasFormula) {
      const fields = COLUMN_ONLY_FIELDS.filter((field) => this.request[field] !== undefined);
      const settings = Object.fromEntries(fields.map((field) => [field, this.request[field]]));
      writeMemory("suspendedSettings", { key: this.getSettingsKey(), settings });
    }
    return createFormulaChange(this.request, this.formula ?? next, next, by);
  }

  private listRememberedRoles(): ColumnRoles[] {
    return readMemory<ColumnRoles[]>("roles") ?? [];
  }

  private matchesRequest(roles: ColumnRoles): boolean {
    const { formula, by } = this.request;
    return formatRoleFormula(roles) === formula && getRolesBy(roles, this.columns)?.join() === by?.join();
  }
}

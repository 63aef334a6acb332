import type { AnalysisRequest, RequestField } from "./request";

/** Gives a field's name as the user knows it: an option, a setting, or the label of a box. */
export type FieldLabeler = (field: string) => string;

/** `false` and an empty list say the same as an absent field. */
export function isGiven(value: unknown): boolean {
  return value !== undefined && value !== false && !(Array.isArray(value) && value.length === 0);
}

/** Hands out a request's fields while the spec is built. A field that is given and never taken is unused. */
export class RequestReader {
  private readonly takenFields = new Set<RequestField>();
  private readonly reasons = new Map<RequestField, string>();

  constructor(
    readonly request: AnalysisRequest,
    readonly getLabel: FieldLabeler,
  ) {}

  take<Field extends RequestField>(field: Field): AnalysisRequest[Field] {
    this.takenFields.add(field);
    return this.request[field];
  }

  /** `reason` continues the field's label, and says why it is unused if `condition` is false. */
  takeIf<Field extends RequestField>(
    condition: boolean,
    field: Field,
    reason: string,
  ): AnalysisRequest[Field] | undefined {
    if (condition) return this.take(field);
    this.reject([field], reason);
    return undefined;
  }

  reject(fields: RequestField[], reason: string): void {
    for (const field of fields) this.reasons.set(field, reason);
  }

  listUnusedFields(defaultReason: string): { field: RequestField; reason: string }[] {
    return (Object.keys(this.request) as RequestField[])
      .filter((field) => isGiven(this.request[field]) && !this.takenFields.has(field))
      .map((field) => ({ field, reason: this.reasons.get(field) ?? defaultReason }));
  }
}

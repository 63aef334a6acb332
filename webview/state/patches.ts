import * as v from "valibot";
import { requestSchema } from "../../src/core/spec/request";
import type { Patch } from "./request";

/** Fields that name quantities. They are invalid once the groups or the model change. */
export const RESET_QUANTITY_REFERENCES: Patch = { decisions: undefined, derive: undefined };

export const RESET_GROUP_REFERENCES: Patch = { ...RESET_QUANTITY_REFERENCES, baseline: undefined };

/** The first schema violation in `patch`, without the field's name: "must be a number above 0". */
export function findPatchIssue(patch: Patch): string | undefined {
  return Object.entries(patch)
    .map(([field, value]) => v.safeParse(requestSchema.entries[field as keyof Patch], value).issues?.[0].message)
    .find((message) => message !== undefined);
}

/** Returns undefined for an empty list, which removes the field from the request. */
export function omitIfEmpty<T>(items: T[]): T[] | undefined {
  return items.length > 0 ? items : undefined;
}

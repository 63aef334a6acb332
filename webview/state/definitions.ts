import { InputError } from "../../src/core/errors";
import type { AnalysisRequest } from "../../src/core/spec/request";

export type Definition = NonNullable<AnalysisRequest["derive"]>[number];

/** Parses "cv = sigma / mu". An expression without a name is its own name. */
export function parseDefinition(text: string): Definition {
  const [, name = text, expression = text] = /^([^=<>!]+)=(?!=)(.*)$/.exec(text) ?? [];
  return { name: name.trim(), expression: expression.trim() };
}

/** Whether `expression` contains `name` other than as part of a longer name or as a function. */
export function referencesQuantity({ expression }: Definition, name: string): boolean {
  const escapedName = name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(`(?<![\\p{L}\\p{N}_.[])${escapedName}(?![\\p{L}\\p{N}_.[(])`, "u").test(expression);
}

/** Adds or replaces `definition`, and orders the list so that each definition follows those that it references. */
export function upsertDefinition(definitions: Definition[], definition: Definition): Definition[] {
  const index = definitions.findIndex(({ name }) => name === definition.name);
  const remaining = index < 0 ? [...definitions, definition] : definitions.with(index, definition);
  const sorted: Definition[] = [];
  while (remaining.length > 0) {
    const nextIndex = remaining.findIndex((candidate) =>
      remaining.every((other) => other === candidate || !referencesQuantity(candidate, other.name)),
    );
    if (nextIndex < 0) throw new InputError(`${definition.name} cannot use a quantity that is derived from it.`);
    sorted.push(...remaining.splice(nextIndex, 1));
  }
  return sorted;
}

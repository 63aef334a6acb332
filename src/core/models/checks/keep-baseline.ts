import { normalizeNumeral } from "../../formula/evaluate-variables";
import type { RequestChange } from "../../spec/request-change";
import type { Data } from "../groups/group-data";

/** Groups keep the order of the data, but a formula model sorts numeric labels. A remedy must not move the baseline. */
export function keepBaseline({ groups }: Data, change: RequestChange): RequestChange {
  const becomesFormula =
    (change.formula ?? change.leftCensored ?? change.rightCensored) !== undefined ||
    change.model === "negbinomial" ||
    change.model === "ordinal";
  const [first, ...others] = groups.map(({ label }) => label.split(":").map(normalizeNumeral));
  const isSortedFirst = others.every((parts) => parts.every((part, index) => !(Number(part) < Number(first[index]))));
  return becomesFormula && !isSortedFirst ? { ...change, baseline: first.join(":") } : change;
}

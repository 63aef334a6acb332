import { InputError } from "../errors";
import { LIMITS } from "../limits";
import { range } from "../math/arrays";

/** Each group with the baseline and, with `allPairs`, each later group with each earlier one. */
export function listPairs(groupCount: number, allPairs: boolean): [group: number, baseline: number][] {
  if (allPairs && groupCount > LIMITS.pairedGroups) {
    throw new InputError(
      `All pairs can be compared among at most ${LIMITS.pairedGroups} groups, and there are ${groupCount}. Filter the rows.`,
    );
  }
  return range(allPairs ? groupCount : 1).flatMap((baseline) =>
    range(groupCount)
      .slice(baseline + 1)
      .map((group): [number, number] => [group, baseline]),
  );
}

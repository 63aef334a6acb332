import type { Analysis } from "./analysis";

export interface GroupRank {
  pHighest: number;
  pLowest: number;
}

/** For each draw, the index of the group whose value is the most extreme in the direction of `sign`. */
function findExtremeGroups(drawsByGroup: Float64Array[], sign: 1 | -1): Int32Array {
  const extremes = drawsByGroup[0].map((value) => sign * value);
  const groups = new Int32Array(extremes.length);
  drawsByGroup.forEach((draws, group) => {
    for (let i = 0; i < draws.length; i++) {
      if (!(sign * draws[i] > extremes[i])) continue;
      extremes[i] = sign * draws[i];
      groups[i] = group;
    }
  });
  return groups;
}

/** For each of the model's `groupLocations`, the probabilities that it is the highest and the lowest. */
export function getGroupRanks(analysis: Analysis): GroupRank[] {
  return analysis.memoize(getGroupRanks, () => {
    const drawsByGroup = analysis.model?.groupLocations?.map(({ estimand }) => analysis.getDraws(estimand.name));
    if (!drawsByGroup) return [];
    const [highest, lowest] = ([1, -1] as const).map((sign) => {
      const counts = new Float64Array(drawsByGroup.length);
      for (const group of findExtremeGroups(drawsByGroup, sign)) counts[group]++;
      return counts.map((count) => count / analysis.keptCount);
    });
    return drawsByGroup.map((_, group) => ({ pHighest: highest[group], pLowest: lowest[group] }));
  });
}

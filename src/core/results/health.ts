import type { Analysis } from "./analysis";
import type { Summary } from "../diagnostics/summary";
import type { Quantity } from "../draws/draws";

export type Health = "good" | "warning" | "error";

export const RHAT_LIMITS = { warning: 1.01, error: 1.05 };
export const ESS_LIMITS = { warning: 400, error: 100 };

export function classifyRhat(rhat: number): Health {
  return rhat > RHAT_LIMITS.error ? "error" : rhat > RHAT_LIMITS.warning ? "warning" : "good";
}

export function classifyEss(ess: number): Health {
  return ess < ESS_LIMITS.error ? "error" : ess < ESS_LIMITS.warning ? "warning" : "good";
}

/** The tail ESS of a discrete quantity is often undefined, which says nothing against it. */
export function getMinEss({ essBulk, essTail }: Pick<Summary, "essBulk" | "essTail">): number {
  return essTail < essBulk ? essTail : essBulk;
}

export function classifyHealth(summary: Summary): Health {
  const { obstacle, stuck, rhat } = summary;
  const levels = [classifyRhat(rhat), classifyEss(getMinEss(summary))];
  if (stuck || obstacle === "no-draws" || obstacle === "too-few-draws" || levels.includes("error")) return "error";
  return obstacle === "infinite" || obstacle === "not-a-number" || levels.includes("warning") ? "warning" : "good";
}

/** The reported quantities by their health, and then by how near their R-hat or ESS comes to its limit. */
export function sortQuantitiesByHealth(analysis: Analysis): Quantity[] {
  const computeScore = (summary: Summary): number => {
    const limitRatio = Math.max((summary.rhat - 1) / 0.01 || 0, ESS_LIMITS.warning / getMinEss(summary) || 0);
    return ["good", "warning", "error"].indexOf(classifyHealth(summary)) + 1 - 1 / (1 + limitRatio);
  };
  return analysis.memoize(sortQuantitiesByHealth, () =>
    analysis.reported
      .map((quantity) => ({ quantity, score: computeScore(analysis.getSummary(quantity)) }))
      .sort((a, b) => b.score - a.score)
      .map(({ quantity }) => quantity),
  );
}

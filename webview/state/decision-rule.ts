import type { DecisionView } from "../../src/core/results/queries/quantity";
import type { AnalysisRequest } from "../../src/core/spec/request";
import type { Patch } from "./request";

/** The editable values of a decision rule. `relevant` is a factor if `byFactor`, else a distance. */
export interface RuleValues {
  threshold: number;
  relevant?: number;
  byFactor: boolean;
}

/** The rule of the quantity `name` under `request`, which may be newer than the request that `view` answers. */
export function getRuleValues(request: AnalysisRequest, name: string, view: DecisionView): RuleValues {
  const decision = request.decisions?.find(({ quantity }) => quantity === name);
  if (decision) return { threshold: decision.threshold, relevant: decision.relevant, byFactor: false };
  const { threshold, similar, byFactor } = view.rule;
  if (byFactor) return { threshold, relevant: request.relevantRatio, byFactor };
  if (view.isFocus) return { threshold: request.threshold ?? 0, relevant: request.relevant, byFactor };
  return { threshold, relevant: similar && Number((similar[1] - threshold).toPrecision(10)), byFactor };
}

/** The answer's quantity uses the request's `threshold` and `relevant`; any other gets an entry in `decisions`. */
export function createRulePatch(
  request: AnalysisRequest,
  name: string,
  view: DecisionView,
  change: Partial<Omit<RuleValues, "byFactor">>,
): Patch {
  const { threshold, relevant, byFactor } = { ...getRuleValues(request, name, view), ...change };
  const { decisions = [] } = request;
  const others = decisions.filter(({ quantity }) => quantity !== name);
  if (byFactor && threshold === 1) return { relevantRatio: relevant };
  if (view.isFocus && others.length === decisions.length) return { threshold, relevant };
  return { decisions: [...others, { quantity: name, threshold, relevant: byFactor ? undefined : relevant }] };
}

import { FAMILIES } from "../../families/families";
import type { FamilyId } from "../../families/family";
import type { Finding, Remedy } from "../../finding";
import type { Formula } from "../../formula/formula";
import type { FormulaVariable } from "../../formula/variable";
import type { RegressionModelSpec } from "../../spec/regression-spec";
import type { FamilyRemedy } from "../checks/choose-family";

/** The false-alarm rate of one check. A model has at most three, which together stay under 1%. */
export const ALPHA = 0.0025;
/** Spreads are compared among a factor's levels only if it has at most this many. */
export const MAX_SPREAD_LEVELS = 50;

export interface Misfit {
  problem: string;
  remedy?: Remedy | FamilyRemedy;
  /** The continuous families that would mend it, and replace `remedy` if one of them fits best. */
  suggestedFamilies?: FamilyId[];
}

/** Sigma groups need a formula, so an implied one becomes explicit. */
export function createSigmaRemedy({ formula, implied }: RegressionModelSpec, sigmaBy: string): Remedy {
  const change = implied ? { sigmaBy, formula: formula.source } : { sigmaBy };
  return { label: `Give each ${sigmaBy} its own standard deviation`, change };
}

/** `evidence` is a clause that says what curves with `variable`. */
export function createCurvatureMisfit(formula: Formula, variable: FormulaVariable, evidence: string): Misfit {
  const square = `I(${variable.text.replace(/^I\(/, "(")}^2)`;
  return {
    problem: `${evidence}, so its effect is not a straight line. Add ${square}.`,
    remedy: { label: `Add ${square}`, change: { formula: `${formula.source.trim()} + ${square}` } },
  };
}

/**
 * Offers one remedy. A family for another kind of response comes first, since a wrong one causes every other misfit.
 * Otherwise it is the first misfit's: the chosen family if it suggests that one, or else its own.
 */
export function createPoorFitFinding(
  candidates: (Misfit | undefined)[],
  chooseFamily: () => FamilyRemedy | undefined,
  line?: number,
): Finding | undefined {
  const misfits = candidates.filter((misfit) => misfit !== undefined);
  if (misfits.length === 0) return undefined;
  const chosen = chooseFamily();
  const offers = misfits.map(({ remedy, suggestedFamilies }) =>
    chosen && (FAMILIES[chosen.family].isDiscrete || suggestedFamilies?.includes(chosen.family)) ? chosen : remedy,
  );
  const offer = offers.find((candidate) => candidate !== undefined);
  const reason = offer && "reason" in offer ? [offer.reason] : [];
  return {
    code: "poor-fit",
    severity: "warning",
    message: ["The model fits poorly.", ...misfits.map(({ problem }) => problem), ...reason].join(" "),
    line,
    remedy: offer && { label: offer.label, change: offer.change },
  };
}

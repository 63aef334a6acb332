import { type Finding, sortFindingsBySeverity } from "../finding";
import type { AnalysisRequest } from "../spec/request";

/** What the table's other columns say against an analysis. Plain data, and true under any burn-in. */
export interface DesignCheck {
  findings: Finding[];
  /** The answers that lead to another conclusion, which follow the model's own in the headline. */
  answers: string[];
}

export const EMPTY_DESIGN_CHECK: DesignCheck = { findings: [], answers: [] };

/** The findings that a design finding explains. Their own remedies would hide the cause, and are withheld. */
const SYMPTOMS: Record<string, string[] | undefined> = {
  "clustered-rows": ["serial-dependence", "poor-fit"],
  "denominator-column": ["serial-dependence", "poor-fit"],
  "frequency-column": ["serial-dependence", "poor-fit"],
};

/** The part of a request that its design check depends on. A drag of the burn-in changes `draws` too. */
export function getDesignKey(request: AnalysisRequest): string {
  return JSON.stringify({ ...request, burnIn: undefined, draws: undefined, excludeChains: undefined });
}

/** Adds the check to an answer. Among findings of one severity, those about the question come first. */
export function applyDesignCheck<T extends { answer: string[]; findings: Finding[] }>(
  conclusions: T,
  { findings, answers }: DesignCheck,
): T {
  if (findings.length === 0) return conclusions;
  const symptoms = findings.flatMap(({ code, remedy }) => (remedy && SYMPTOMS[code]) ?? []);
  const others = conclusions.findings.map((finding) =>
    symptoms.includes(finding.code) ? { ...finding, remedy: undefined } : finding,
  );
  return {
    ...conclusions,
    answer: [...conclusions.answer, ...answers],
    findings: sortFindingsBySeverity([...findings, ...others]),
  };
}

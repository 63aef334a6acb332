import type { AnalysisRequest } from "./spec/request";

export type Severity = "error" | "warning" | "info";

/** The change to the request that resolves a finding. A field that is present and undefined is removed. */
export interface Remedy {
  label: string;
  change: Partial<AnalysisRequest>;
}

/** Something that the user should know about an analysis. There is at most one for each code. */
export interface Finding {
  code: string;
  severity: Severity;
  /** What is wrong, where, and what to do. */
  message: string;
  /** The worst quantities. */
  quantities?: string[];
  /** Counted from 1. */
  chain?: number;
  /** Sets of chains, counted from 1, that look like different runs. */
  chainSets?: number[][];
  file?: string;
  line?: number;
  remedy?: Remedy;
  /** Where the data allow several readings, the less likely ones. */
  otherRemedies?: Remedy[];
}

export function listRemedies({ remedy, otherRemedies = [] }: Finding): Remedy[] {
  return remedy ? [remedy, ...otherRemedies] : [];
}

const ORDER: Severity[] = ["error", "warning", "info"];

export function sortFindingsBySeverity(findings: (Finding | undefined)[]): Finding[] {
  return findings
    .filter((finding) => finding !== undefined)
    .sort((a, b) => ORDER.indexOf(a.severity) - ORDER.indexOf(b.severity));
}

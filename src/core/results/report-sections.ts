import { InputError } from "../errors";
import { range } from "../math/arrays";
import type { Analysis } from "./analysis";
import { runClassicTests } from "./classic-tests";
import { reconstructGibbsChain, requireGibbsSteps } from "./gibbs-steps";
import { compareMethods, requireNormalModel } from "./methods-comparison";
import { computeSensitivity } from "./sensitivity";
import type { TextTable } from "./summary-table";

/** The optional parts of a report. */
export interface ReportOptions {
  classicTests?: boolean;
  compareMethods?: boolean;
  sensitivity?: boolean;
  /** The number of iterations to work out. */
  gibbsSteps?: number;
}

/** `results` go under `field` in the JSON report. People get the table or the lines. */
export interface ReportSection {
  field: string;
  results: unknown;
  table?: TextTable;
  lines?: string[];
}

/** Needs no draws, so it can precede sampling. */
export function validateReportOptions(analysis: Analysis, options: ReportOptions): void {
  if (options.compareMethods) requireNormalModel(analysis, "The comparison of methods");
  if (options.sensitivity) requireNormalModel(analysis, "The sensitivity to the prior");
  if (options.gibbsSteps === undefined) return;
  if (!(Number.isInteger(options.gibbsSteps) && options.gibbsSteps > 0)) {
    throw new InputError("The number of Gibbs steps must be a whole number from 1.");
  }
  requireGibbsSteps(analysis);
}

function listGibbsSteps(analysis: Analysis, iterationCount: number): Omit<ReportSection, "field"> {
  const { getStep, mus } = reconstructGibbsChain(analysis, 0, analysis.cut[0].index);
  const results = range(2 * Math.min(iterationCount, mus.length)).map((half) => getStep(half).step);
  const lines = results.map(
    ({ iteration, formulas, outcome }) => `${iteration}. ${formulas.join(" = ")}; drew ${outcome}`,
  );
  return { results, lines };
}

export function computeReportSections(analysis: Analysis, options: ReportOptions): ReportSection[] {
  const sections: (ReportSection | false | undefined)[] = [
    options.classicTests && { field: "classicTests", ...runClassicTests(analysis, analysis.reported) },
    options.compareMethods && { field: "methods", ...compareMethods(analysis, 0) },
    options.sensitivity && { field: "sensitivity", ...computeSensitivity(analysis) },
    options.gibbsSteps !== undefined && { field: "gibbsSteps", ...listGibbsSteps(analysis, options.gibbsSteps) },
  ];
  return sections.filter((section) => typeof section === "object");
}

export function getSectionFields(sections: ReportSection[]): Record<string, unknown> {
  return Object.fromEntries(sections.map(({ field, results }) => [field, results]));
}

import { sortFindingsBySeverity } from "../finding";
import type { Analysis } from "./analysis";
import { formatAnswer } from "./answer";
import { assessAnalysis, type Assessment } from "./assessment";
import { type BayesFactorResult, computeBayesFactorResult } from "./bayes-factor-result";
import { applyDesignCheck } from "./design-check";
import { createLooReport, createParetoFinding, type LooReport } from "./loo/loo-report";
import { createResultTables, type ResultTable } from "./result-tables";
import { assessRobustness, type Robustness } from "./robustness";

/** The answer and what speaks for or against it, as the view, the JSON report and the text all give them. */
export interface Conclusions extends Assessment {
  answer: string[];
  tables: ResultTable[];
  bayesFactor?: BayesFactorResult;
  robustness?: Robustness;
  loo?: LooReport;
}

const conclusionsByAnalysis = new WeakMap<Analysis, Conclusions>();

/** Without the design check, which a view loads separately. */
export async function getModelConclusions(analysis: Analysis): Promise<Conclusions> {
  const assessment = await assessAnalysis(analysis);
  const pointwiseLoo = analysis.summary.loo ? await analysis.crossValidate() : undefined;
  const cached = conclusionsByAnalysis.get(analysis);
  if (cached) return cached;
  const loo = pointwiseLoo && createLooReport(pointwiseLoo);
  const conclusions = {
    ...assessment,
    findings: sortFindingsBySeverity([...assessment.findings, loo && createParetoFinding(analysis, loo)]),
    loo,
    answer: formatAnswer(analysis),
    tables: createResultTables(analysis),
    bayesFactor: analysis.summary.bayesFactor && computeBayesFactorResult(analysis).submodels,
    robustness: assessRobustness(analysis),
  };
  conclusionsByAnalysis.set(analysis, conclusions);
  return conclusions;
}

export async function getConclusions(analysis: Analysis): Promise<Conclusions> {
  return applyDesignCheck(await getModelConclusions(analysis), await analysis.checkDesign());
}

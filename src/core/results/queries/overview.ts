import type { Finding } from "../../finding";
import type { Analysis } from "../analysis";
import { formatRequestedDecisions } from "../answer";
import type { Verdict } from "../assessment";
import type { ResultTable } from "../result-tables";
import { getModelConclusions } from "../conclusions";

const MAX_DECISIONS = 3;

/** The top of the view: the answer, and what speaks against it. */
export interface Overview {
  answer: string[];
  /** Sentences that support the answer. */
  remarks: string[];
  tables: ResultTable[];
  decisions: string[];
  verdict: Verdict;
  findings: Finding[];
}

export async function getOverview(analysis: Analysis): Promise<Overview> {
  const { answer, tables, verdict, findings, robustness, bayesFactor } = await getModelConclusions(analysis);
  return {
    answer,
    tables,
    remarks: [robustness?.text, bayesFactor?.text[0]].filter((remark) => remark !== undefined),
    decisions: formatRequestedDecisions(analysis, MAX_DECISIONS),
    verdict,
    findings,
  };
}

import type { Analysis } from "./analysis";
import { type Finding, sortFindingsBySeverity } from "../finding";
import { extent } from "../math/arrays";
import { formatCount, formatInteger } from "../text/text";
import { collectDrawFindings } from "./findings/draw-findings";
import { formatEss, formatRhat } from "../text/numbers";
import { collectHamiltonianFindings } from "./findings/hamiltonian-findings";
import { type Health, getMinEss } from "./health";
import { collectMixingFindings } from "./findings/mixing-findings";
import { translateTableLocations } from "../io/csv/read-findings";
import { checkSlowdown } from "./benchmark-answer";

export interface Verdict {
  health: Health;
  text: string;
}

/** All that speaks for or against an analysis. */
export interface Assessment {
  /** Whether the chains can be trusted. It does not judge the model. */
  verdict: Verdict;
  findings: Finding[];
  suggestedBurnIn?: number;
  divergences?: number;
}

function checkModel(analysis: Analysis): (Finding | undefined)[] {
  const findings = analysis.model?.check?.(analysis.getDraws, analysis.getSampledColumn) ?? [];
  return findings.map((finding) =>
    finding?.line === undefined ? finding : { ...finding, file: analysis.request.file },
  );
}

/** A converted table's lines are not the file's, so the message gives the location and there is no link. */
function locateFinding(analysis: Analysis, finding: Finding): Finding {
  const table = analysis.model?.observations?.table;
  if (!table?.layout.hints.origin) return finding;
  return { ...finding, message: translateTableLocations(finding.message, table), line: undefined };
}

export async function assessAnalysis(analysis: Analysis): Promise<Assessment> {
  // This thread checks the model while the others are already diagnosing the chains.
  const [, modelFindings] = await Promise.all([
    analysis.diagnoseAll(),
    Promise.resolve().then(() => analysis.memoize(checkModel, () => checkModel(analysis))),
  ]);
  const assessment = analysis.memoize(assessAnalysis, () => {
    const { findings: readFindings } = analysis.run;
    const { findings: mixingFindings, suggestedBurnIn } = collectMixingFindings(analysis);
    const { findings: samplerFindings, divergences } = collectHamiltonianFindings(analysis);
    const chainFindings = sortFindingsBySeverity([
      ...collectDrawFindings(analysis),
      ...samplerFindings,
      ...mixingFindings,
    ]);
    const allFindings = mergeFindings(
      sortFindingsBySeverity([...chainFindings, ...modelFindings, ...readFindings]).map((finding) =>
        locateFinding(analysis, finding),
      ),
    );
    return {
      verdict: createVerdict(analysis, analysis.model ? chainFindings : allFindings),
      findings: allFindings,
      suggestedBurnIn,
      divergences,
    };
  });
  // It depends on the request's limit, so it is not memoized with the draws.
  const slowdown = checkSlowdown(analysis);
  return slowdown ? { ...assessment, findings: [slowdown, ...assessment.findings] } : assessment;
}

/** Bounds over all judged quantities, rounded outward: "R-hat is at most 1.002, and the ESS at least 9,000". */
export function formatWorstDiagnostics(analysis: Analysis): string {
  const summaries = analysis.judged.map((quantity) => analysis.getSummary(quantity));
  const [rhat, ess] = [extent(summaries.map((summary) => summary.rhat))[1], extent(summaries.map(getMinEss))[0]];
  if (!Number.isFinite(rhat + ess)) return "";
  const rhatBound = rhat < 10 ? formatRhat(Math.ceil(1000 * rhat) / 1000) : formatInteger(Math.ceil(rhat));
  return `R-hat is at most ${rhatBound}, and the ESS at least ${formatEss(Math.floor(ess))}`;
}

/** A report has one finding for each code, so the messages of findings with one code are joined. */
function mergeFindings(findings: Finding[]): Finding[] {
  const byCode = new Map<string, Finding>();
  for (const finding of findings) {
    const first = byCode.get(finding.code);
    byCode.set(finding.code, first ? { ...first, message: `${first.message} ${finding.message}` } : finding);
  }
  return [...byCode.values()];
}

function createVerdict(analysis: Analysis, findings: Finding[]): Verdict {
  const [errors, warnings] = (["error", "warning"] as const).map(
    (kind) => findings.filter(({ severity }) => severity === kind).length,
  );
  if (errors > 0)
    return { health: "error", text: `Do not trust this run yet: it has ${formatCount(errors, "serious problem")}.` };
  if (warnings > 0)
    return { health: "warning", text: `Use this run with care: it has ${formatCount(warnings, "warning")}.` };
  const figures = formatWorstDiagnostics(analysis);
  if (!figures) {
    const isConstant = analysis.judged.every((quantity) => analysis.getSummary(quantity).obstacle === "constant");
    const text = isConstant
      ? "Nothing in this run varies, so there is no mixing to judge."
      : "So many draws are equal that R-hat is not defined, so this run cannot be judged.";
    return { health: "warning", text };
  }
  const caveat = analysis.cut.length === 1 ? " With one chain, a missed mode cannot show." : "";
  return { health: "good", text: `This run looks sound: ${figures}.${caveat}` };
}

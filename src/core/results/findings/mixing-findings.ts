import type { Analysis } from "../analysis";
import { suggestBurnIn } from "../../diagnostics/burn-in";
import { rhat as computeRhat } from "../../diagnostics/ess";
import { summarizeChains, type Summary } from "../../diagnostics/summary";
import { getChainDraws, type Quantity } from "../../draws/draws";
import type { Finding } from "../../finding";
import { concatenate, maxBy, range } from "../../math/arrays";
import { roundToDigits } from "../../models/conjugate/priors/elicit";
import { formatInteger } from "../../text/text";
import { formatEss, formatRhat } from "../../text/numbers";
import { ESS_LIMITS, classifyEss, getMinEss, RHAT_LIMITS, classifyRhat } from "../health";
import { createBurnInPatch, createExcludeChainRemedy, formatQuantityNames, getDrawLocation } from "./finding-location";
import { detectMixedRuns } from "./mixed-runs";

const WORST_COUNT = 3;

/** The judged quantities whose score is below `limit`, lowest first. */
function listBelowLimit(analysis: Analysis, getScore: (summary: Summary) => number, limit: number): Quantity[] {
  return analysis.judged
    .map((quantity) => ({ quantity, score: getScore(analysis.getSummary(quantity)) }))
    .filter(({ score }) => score < limit)
    .sort((a, b) => a.score - b.score)
    .map(({ quantity }) => quantity);
}

/** Findings about R-hat and ESS, and the cut that would improve them. */
export function collectMixingFindings(analysis: Analysis): {
  findings: (Finding | undefined)[];
  suggestedBurnIn?: number;
} {
  const high = listBelowLimit(analysis, ({ rhat }) => -rhat, -RHAT_LIMITS.warning);
  const low = listBelowLimit(analysis, getMinEss, ESS_LIMITS.warning);
  if (high.length + low.length === 0) return { findings: [] };

  const mixedRuns = detectMixedRuns(analysis, high);
  if (mixedRuns) return { findings: [mixedRuns, ...describeMixedRunSymptoms(analysis, high, low)] };

  const worst = [...new Set([high[0], low[0], ...high.slice(0, WORST_COUNT), ...low.slice(0, WORST_COUNT)])].filter(
    Boolean,
  );
  const wholeChains = worst
    .slice(0, WORST_COUNT)
    .map((q) => analysis.cut.map(({ index }) => getChainDraws(analysis.draws.chains[index], q)));
  const suggestedBurnIn = suggestBurnIn(wholeChains, Math.max(...analysis.cut.map(({ burnIn }) => burnIn)));
  const burnInRemark = suggestedBurnIn === undefined ? " No burn-in cut would help much." : "";
  return {
    suggestedBurnIn,
    findings: [
      suggestedBurnIn === undefined ? undefined : createBurnInFinding(analysis, suggestedBurnIn, worst),
      high.length > 0 ? createRhatFinding(analysis, high, suggestedBurnIn !== undefined, burnInRemark) : undefined,
      low.length > 0 ? createEssFinding(analysis, low, high.length > 0 ? "" : burnInRemark) : undefined,
    ],
  };
}

/** R-hat and ESS across sets of chains that differ. Neither more draws nor a burn-in would mend them. */
function describeMixedRunSymptoms(analysis: Analysis, high: Quantity[], low: Quantity[]): Finding[] {
  const { file, line } = getDrawLocation(analysis, 0);
  const createFinding = (code: string, severity: Finding["severity"], worst: Quantity[], figure: string): Finding => {
    const { names, quantities } = formatQuantityNames(worst);
    const message = `Across the sets of files, ${figure} for ${names}. Judge each set by itself.`;
    return { code, severity, message, quantities, file, line };
  };
  const rhatFigure = `R-hat reaches ${formatRhat(analysis.getSummary(high[0]).rhat)}`;
  const rhatFinding = createFinding("rhat-high", "error", high, rhatFigure);
  if (low.length === 0) return [rhatFinding];
  const ess = getMinEss(analysis.getSummary(low[0]));
  const severity = classifyEss(ess) === "error" ? "error" : "warning";
  return [rhatFinding, createFinding("ess-low", severity, low, `the ESS falls to ${formatEss(Math.floor(ess))}`)];
}

function createBurnInFinding(analysis: Analysis, cut: number, worst: Quantity[]): Finding {
  const { names, quantities } = formatQuantityNames(worst.slice(0, WORST_COUNT));
  const { file, line } = getDrawLocation(analysis, 0);
  return {
    code: "burn-in",
    severity: "warning",
    message: `The first draws have not settled. A burn-in of ${formatInteger(cut)} rows at least doubles the ${worst.length > 1 ? "lowest " : ""}bulk ESS of ${names}.`,
    quantities,
    file,
    line,
    remedy: {
      label: `Set the burn-in to ${formatInteger(cut)}`,
      change: createBurnInPatch(cut, analysis.model && analysis.draws.chains[0].rows),
    },
  };
}

/** The chain without which most of the disagreement goes. Of two chains, neither is the outlier. */
function findOutlierChain(analysis: Analysis, quantity: Quantity): number | undefined {
  const kept = analysis.getKeptDraws(quantity).map((chain) => {
    const step = Math.ceil(chain.length / 2000);
    return Float64Array.from({ length: Math.floor(chain.length / step) }, (_, i) => chain[i * step]);
  });
  if (kept.length < 3 || kept.length > 16) return undefined;
  const computeExcess = (chains: Float64Array[]): number => summarizeChains(chains, 0.95).summary.rhat - 1;
  const excessWithout = range(kept.length).map((cutIndex) => computeExcess(kept.toSpliced(cutIndex, 1)));
  const cutIndex = maxBy(range(kept.length), (index) => -excessWithout[index]);
  const totalExcess = computeExcess(kept);
  return totalExcess > RHAT_LIMITS.error - 1 && excessWithout[cutIndex] < totalExcess / 4 ? cutIndex : undefined;
}

/** Split R-hat is also high when the chains agree with each other, and all drift alike. */
function doChainMeansDiffer(chains: Float64Array[]): boolean {
  const length = Math.min(...chains.map((chain) => chain.length));
  const values = concatenate(chains.map((chain) => chain.subarray(0, length)));
  return computeRhat({ values, chains: chains.length, length }) > RHAT_LIMITS.warning;
}

function createRhatFinding(analysis: Analysis, high: Quantity[], cutHelps: boolean, burnInRemark: string): Finding {
  const { rhat } = analysis.getSummary(high[0]);
  const { names, quantities } = formatQuantityNames(high);
  const outlierIndex = findOutlierChain(analysis, high[0]);
  const { chain, file, line } = getDrawLocation(analysis, outlierIndex ?? 0);
  const subject =
    analysis.cut.length === 1
      ? "The chain's two halves disagree"
      : outlierIndex !== undefined || doChainMeansDiffer(analysis.getKeptDraws(high[0]))
        ? "The chains disagree"
        : "The chains, or the halves of each, disagree";
  const advice = cutHelps
    ? "Try the suggested burn-in."
    : outlierIndex === undefined
      ? "Run longer; if that does not help, reparameterise the model."
      : "Find out why before you leave it out: it may have found another mode.";
  const outlierRemark = outlierIndex === undefined ? "" : ` Chain ${chain} differs from the others.`;
  return {
    code: "rhat-high",
    severity: classifyRhat(rhat) === "error" ? "error" : "warning",
    message: `${subject} about ${names}: R-hat reaches ${formatRhat(rhat)}, and should be under ${RHAT_LIMITS.warning}.${outlierRemark} ${advice}${burnInRemark}`,
    quantities,
    chain: outlierIndex === undefined ? undefined : chain,
    file,
    line,
    remedy: outlierIndex === undefined || cutHelps ? undefined : createExcludeChainRemedy(analysis, chain),
  };
}

function createEssFinding(analysis: Analysis, low: Quantity[], burnInRemark: string): Finding {
  const ess = getMinEss(analysis.getSummary(low[0]));
  const { names, quantities } = formatQuantityNames(low);
  const perChain = analysis.keptCount / analysis.cut.length;
  // The ESS grows in proportion to the length. The margin is for the noise in its estimate.
  const extraDraws = Math.ceil(roundToDigits(perChain * ((1.25 * ESS_LIMITS.warning) / ess - 1), 2));
  // Our own draws cost little, so the offer is long enough for a short run's ESS to have been twice too hopeful.
  const draws = Math.ceil(roundToDigits(2 * (perChain + extraDraws), 2));
  const { file, line } = getDrawLocation(analysis, 0);
  return {
    code: "ess-low",
    severity: classifyEss(ess) === "error" ? "error" : "warning",
    message:
      `The draws of ${names} are worth as few as ${formatEss(Math.floor(ess))} independent ones, and ${ESS_LIMITS.warning} are needed. ` +
      `At this rate that takes about ${formatInteger(extraDraws)} more draws per chain.${burnInRemark}`,
    quantities,
    file,
    line,
    remedy: analysis.model && { label: `Draw ${formatInteger(draws)} per chain`, change: { draws } },
  };
}

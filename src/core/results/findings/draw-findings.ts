import { MIN_DRAWS } from "../../diagnostics/convergence";
import type { Summary } from "../../diagnostics/summary";
import type { Quantity } from "../../draws/draws";
import type { Finding } from "../../finding";
import { maxBy, range, sortUnique } from "../../math/arrays";
import { formatCount } from "../../text/text";
import type { Analysis } from "../analysis";
import { createExcludeChainRemedy, formatChainSubject, formatQuantityNames, getDrawLocation } from "./finding-location";

/** Findings about the draws themselves, apart from how well they mix. */
export function collectDrawFindings(analysis: Analysis): (Finding | undefined)[] {
  const checkSummaries = (
    predicate: (summary: Summary) => unknown,
    createFinding: (analysis: Analysis, matches: Quantity[]) => Finding,
  ): Finding | undefined => {
    const matches = analysis.judged.filter((quantity) => predicate(analysis.getSummary(quantity)));
    if (matches.length === 0) return undefined;
    return { quantities: formatQuantityNames(matches).quantities, ...createFinding(analysis, matches) };
  };
  return [
    checkDrawCount(analysis),
    checkDuplicateChains(analysis),
    checkSummaries(({ stuck }) => stuck, createStuckChainFinding),
    checkSummaries(({ obstacle }) => obstacle === "infinite" || obstacle === "not-a-number", createNonFiniteFinding),
    checkSummaries(({ multimodal }) => multimodal, createMultimodalFinding),
    checkSummaries(({ obstacle }) => obstacle === "constant" && analysis.keptCount > 1, createConstantFinding),
    checkWaitingChains(analysis),
    checkExcludedChains(analysis),
  ];
}

function createMultimodalFinding(_analysis: Analysis, matches: Quantity[]): Finding {
  const message = `The draws of ${formatQuantityNames(matches).names} fall in separate modes, so one interval misleads. Look at the histogram.`;
  return { code: "multimodal", severity: "info", message };
}

function createConstantFinding(_analysis: Analysis, matches: Quantity[]): Finding {
  const message = `Constant in every draw, rounding aside: ${formatQuantityNames(matches).names}. That is no failure to mix, and there is no R-hat or ESS to give.`;
  return { code: "constant", severity: "info", message };
}

function checkDrawCount(analysis: Analysis): Finding | undefined {
  const shortest = maxBy(analysis.judged, ({ rows }) => -(rows ?? Number.MAX_VALUE));
  const lengths = analysis.getKeptDraws(shortest).map(({ length }) => length);
  const cutIndex = maxBy(range(lengths.length), (index) => -lengths[index]);
  if (lengths[cutIndex] >= MIN_DRAWS) return undefined;
  const location = getDrawLocation(analysis, cutIndex);
  // A CODA monitor may be shorter than the others.
  const scope = analysis.judged.some(({ rows }) => rows !== shortest.rows) ? ` of ${shortest.name}` : "";
  return {
    code: "too-few-draws",
    severity: "error",
    message: `Chain ${location.chain} has ${formatCount(lengths[cutIndex], "kept draw")}${scope}. R-hat and ESS need at least ${MIN_DRAWS}, so they are withheld. Run longer, or lower the burn-in.`,
    ...location,
    remedy: lengths.some((length) => length >= MIN_DRAWS)
      ? createExcludeChainRemedy(analysis, location.chain)
      : undefined,
  };
}

function checkDuplicateChains(analysis: Analysis): Finding | undefined {
  const { cut, judged } = analysis;
  const varying = judged.filter((quantity) => analysis.getSummary(quantity).obstacle !== "constant");
  const leading = varying.slice(0, 20).map((quantity) => analysis.getKeptDraws(quantity));
  const areEqual = (chains: Float64Array[], a: number, b: number): boolean =>
    chains[a].every((value, row) => row >= chains[b].length || Object.is(value, chains[b][row]));
  // Chains that are constant, or very short, can be equal by chance.
  const isVarying = (chain: Float64Array): boolean =>
    chain.length > 2 && chain.some((value) => !Object.is(value, chain[0]));
  for (let b = 1; b < cut.length; b++) {
    for (let a = 0; a < b; a++) {
      if (!leading.every((chains) => areEqual(chains, a, b))) continue;
      if (!leading.some((chains) => isVarying(chains[a]) && isVarying(chains[b]))) continue;
      if (!varying.every((quantity) => areEqual(analysis.getKeptDraws(quantity), a, b))) continue;
      const location = getDrawLocation(analysis, b);
      return {
        code: "duplicate-chains",
        severity: "error",
        message: `Chains ${cut[a].index + 1} and ${location.chain} have the same draws, so R-hat and ESS look better than they are. Give each file once, and each chain its own seed.`,
        ...location,
        remedy: createExcludeChainRemedy(analysis, location.chain),
      };
    }
  }
  return undefined;
}

function createStuckChainFinding(analysis: Analysis, matches: Quantity[]): Finding {
  const cutIndices = analysis.getSummary(matches[0]).stuck as number[];
  const inSameChains = matches.filter((quantity) =>
    cutIndices.every((index) => analysis.getSummary(quantity).stuck?.includes(index)),
  );
  const otherCount = matches.length - inSameChains.length;
  const others =
    otherCount > 0
      ? ` Some chain is stuck in ${formatCount(otherCount, "other quantity", "other quantities")} too.`
      : "";
  const location = getDrawLocation(analysis, cutIndices[0]);
  const chainNumbers = cutIndices.map((index) => analysis.cut[index].index + 1);
  return {
    code: "stuck-chain",
    severity: "error",
    message: `${formatChainSubject(chainNumbers, "never moves", "never move")} in ${formatQuantityNames(inSameChains).names}.${others} Check the starting values and the step size, and run again.`,
    ...location,
    remedy: cutIndices.length < analysis.cut.length ? createExcludeChainRemedy(analysis, location.chain) : undefined,
  };
}

function createNonFiniteFinding(analysis: Analysis, matches: Quantity[]): Finding {
  const rows = analysis.getKeptDraws(matches[0]).map((chain) => chain.findIndex((value) => !Number.isFinite(value)));
  const cutIndex = Math.max(
    0,
    rows.findIndex((row) => row >= 0),
  );
  const location = getDrawLocation(analysis, cutIndex, Math.max(0, rows[cutIndex]));
  const example = `${matches.length > 1 ? `${matches[0].name} ` : ""}first in chain ${location.chain}${location.line ? `, line ${location.line}` : ""}`;
  return {
    code: "non-finite",
    severity: "warning",
    message: `Some draws of ${formatQuantityNames(matches).names} are infinite or not a number (${example}), so not all summaries exist. Look for an overflow or a division by zero.`,
    ...location,
  };
}

function checkWaitingChains({ draws, cut, summary }: Analysis): Finding | undefined {
  const chainNumbers = range(draws.chains.length)
    .filter((index) => !cut.some((chain) => chain.index === index) && !summary.excludeChains.includes(index + 1))
    .map((index) => index + 1);
  if (chainNumbers.length === 0) return undefined;
  return {
    code: "waiting-chains",
    severity: "warning",
    message: `${formatChainSubject(chainNumbers, "has", "have")} no kept draw yet, so the figures cover only the rest of the run.`,
    chain: chainNumbers[0],
    file: draws.chains[chainNumbers[0] - 1].file,
  };
}

function checkExcludedChains({ summary }: Analysis): Finding | undefined {
  const chainNumbers = sortUnique(summary.excludeChains);
  if (chainNumbers.length === 0) return undefined;
  return {
    code: "chains-excluded",
    severity: "info",
    message: `${formatChainSubject(chainNumbers, "is", "are")} left out of every figure. Say so when you report them.`,
    remedy: { label: "Use all chains", change: { excludeChains: undefined } },
  };
}

import { MIN_DRAWS } from "../../diagnostics/convergence";
import { bfmi } from "../../diagnostics/energy";
import type { Finding } from "../../finding";
import { extent, maxBy, range, sum } from "../../math/arrays";
import { formatSignificant } from "../../text/numbers";
import { formatCount, formatInteger } from "../../text/text";
import type { Analysis } from "../analysis";
import { type DrawLocation, getDrawLocation } from "./finding-location";

const MIN_BFMI = 0.3;
const DIVERGENCE_ERROR_SHARE = 0.01;
/** The default of Stan, PyMC, nutpie, NumPyro and Turing. */
const DEFAULT_MAX_DEPTH = 10;

/** What one of the sampler's statistics shows. */
interface Check {
  finding?: Finding;
  /** Why the verdict does not cover the statistic, or all of it. */
  uncheckedReason?: string;
}

interface EventCount {
  total: number;
  /** Kept draws for which the statistic has no value. */
  missingCount: number;
  /** Such as "5 of 4,000 draws (0.13%)". */
  shareText: string;
  /** Such as ", most of them in chain 2". Empty if no chain stands out. */
  chainText: string;
  /** The first event in the chain that has the most. */
  location: DrawLocation;
}

function formatChainShare(counts: number[], maxIndex: number, chain: number): string {
  const [total, max] = [sum(counts), counts[maxIndex]];
  if (counts.length === 1 || counts.lastIndexOf(max) !== counts.indexOf(max)) return "";
  const share = max === total ? "all" : max > total / 2 ? "most of them" : `${formatInteger(max)} of them`;
  return total === 1 ? `, in chain ${chain}` : `, ${share} in chain ${chain}`;
}

function countEvents(analysis: Analysis, column: number, isEvent: (value: number) => boolean): EventCount {
  const chains = analysis.getKeptDraws({ column });
  let missingCount = 0;
  const counts = chains.map((chain) => {
    let count = 0;
    for (let row = 0; row < chain.length; row++) {
      if (isEvent(chain[row])) count++;
      else if (Number.isNaN(chain[row])) missingCount++;
    }
    return count;
  });
  const maxIndex = maxBy(range(chains.length), (index) => counts[index]);
  const location = getDrawLocation(analysis, maxIndex, Math.max(0, chains[maxIndex].findIndex(isEvent)));
  const [total, drawCount] = [sum(counts), analysis.keptCount - missingCount];
  return {
    total,
    missingCount,
    shareText: `${formatInteger(total)} of ${formatCount(drawCount, "draw")} (${formatSignificant((100 * total) / drawCount, 2)}%)`,
    chainText: formatChainShare(counts, maxIndex, location.chain),
    location,
  };
}

function describeMissing({ keptCount }: Analysis, statistic: string, missingCount: number): string | undefined {
  if (missingCount === 0) return undefined;
  return `${statistic} is missing for ${formatInteger(missingCount)} of ${formatCount(keptCount, "kept draw")}`;
}

/** Our own sampler has no settings, so `externalAdvice` applies only to draws from files. */
function selectAdvice({ model }: Analysis, externalAdvice: string): string {
  return model
    ? "Drop the term that the data determine least, such as a random slope or a grouping with few levels."
    : externalAdvice;
}

function checkDivergences(analysis: Analysis, column: number): Check & { count?: number } {
  const { total, missingCount, shareText, chainText, location } = countEvents(analysis, column, (value) => value > 0);
  const finding: Finding = {
    code: "divergences",
    severity: total >= DIVERGENCE_ERROR_SHARE * (analysis.keptCount - missingCount) ? "error" : "warning",
    message: `${shareText} diverged${chainText}, so the sampler may have missed part of the posterior. The pairs plot shows where. ${selectAdvice(analysis, "Raise adapt_delta (target_accept), or reparameterise, for example to a non-centred form.")}`,
    ...location,
  };
  return {
    finding: total > 0 ? finding : undefined,
    uncheckedReason: describeMissing(analysis, "the divergence flag", missingCount),
    // No count would claim that the draws without a flag did not diverge.
    count: total > 0 || missingCount === 0 ? total : undefined,
  };
}

function checkTreeDepth(analysis: Analysis, column: number, maxDepth: number | undefined): Check {
  if (maxDepth === undefined) {
    const [, deepest] = extent(analysis.getPooledDraws({ column }));
    if (deepest < DEFAULT_MAX_DEPTH) return {};
    const { shareText } = countEvents(analysis, column, (depth) => depth === deepest);
    return { uncheckedReason: `${shareText} have tree depth ${deepest}, but the file does not state the limit` };
  }
  const { total, missingCount, shareText, chainText, location } = countEvents(
    analysis,
    column,
    (depth) => depth >= maxDepth,
  );
  const finding: Finding = {
    code: "tree-depth",
    severity: "warning",
    message: `${shareText} reached the limit on tree depth${chainText}. That is slow rather than wrong. ${selectAdvice(analysis, "Rescale the parameters, or raise the limit.")}`,
    ...location,
  };
  return {
    finding: total > 0 ? finding : undefined,
    uncheckedReason: describeMissing(analysis, "the tree depth", missingCount),
  };
}

function checkEnergy(analysis: Analysis, columns: number[]): Check {
  const results = columns.flatMap((column) =>
    analysis
      .getKeptDraws({ column })
      .flatMap((chain, cutIndex) => (chain.length < MIN_DRAWS ? [] : { cutIndex, value: bfmi(chain) })),
  );
  const unusable = results.find(({ value }) => !Number.isFinite(value));
  const uncheckedReason =
    unusable && `the energy is constant or not finite in chain ${getDrawLocation(analysis, unusable.cutIndex).chain}`;
  const lowResults = results.filter(({ value }) => value < MIN_BFMI);
  if (lowResults.length === 0) return { uncheckedReason };
  const { cutIndex, value } = maxBy(lowResults, (result) => -result.value);
  const location = getDrawLocation(analysis, cutIndex);
  // A value just below the limit must not be rounded up to it.
  const valueText = Math.min(value, MIN_BFMI - 0.01).toFixed(2);
  const message = `E-BFMI is ${valueText} in chain ${location.chain}, and should be above ${MIN_BFMI}: the sampler explores the tails slowly. ${selectAdvice(analysis, "Reparameterise, or tighten heavy-tailed priors.")}`;
  return { finding: { code: "low-bfmi", severity: "warning", message, ...location }, uncheckedReason };
}

/** What a Hamiltonian sampler's statistics say. `divergences` is undefined if the run does not record them. */
export function collectHamiltonianFindings(analysis: Analysis): { findings: Finding[]; divergences?: number } {
  const { divergent, treeDepth, maxDepth, energy, otherEnergies = [] } = analysis.draws.hamiltonian ?? {};
  const divergences = divergent === undefined ? {} : checkDivergences(analysis, divergent);
  const checks: Check[] = [
    divergences,
    treeDepth === undefined ? {} : checkTreeDepth(analysis, treeDepth, maxDepth),
    energy === undefined ? {} : checkEnergy(analysis, [energy, ...otherEnergies]),
  ];
  const findings = checks.flatMap(({ finding }) => finding ?? []);
  const reasons = checks.flatMap(({ uncheckedReason }) => uncheckedReason ?? []);
  if (reasons.length > 0) {
    const message = `The verdict does not cover all of the sampler's statistics: ${reasons.join("; ")}.`;
    findings.push({ code: "unchecked", severity: "warning", message, file: getDrawLocation(analysis, 0).file });
  }
  return { findings, divergences: divergences.count };
}

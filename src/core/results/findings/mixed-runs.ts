import { summarizeChains } from "../../diagnostics/summary";
import type { Quantity } from "../../draws/draws";
import type { Finding } from "../../finding";
import { formatRhat } from "../../text/numbers";
import { formatInteger, formatList, getBaseName } from "../../text/text";
import type { Analysis } from "../analysis";
import { RHAT_LIMITS } from "../health";
import { thinValues } from "../queries/plot-data";
import { formatQuantityNames } from "./finding-location";

const PROBE_COUNT = 8;
const MAX_PROBE_DRAWS = 2000;
const MAX_SET_COUNT = 6;
/** Chains with a higher R-hat do not agree, however much more the sets differ. */
const MAX_WITHIN_RHAT = 1.1;

/** The positions in the cut of each file's chains. */
function groupChainsByFile({ cut, draws }: Analysis): number[][] {
  const positionsByFile = new Map<string | undefined, number[]>();
  cut.forEach(({ index }, position) => {
    const { file } = draws.chains[index];
    positionsByFile.set(file, [...(positionsByFile.get(file) ?? []), position]);
  });
  return [...positionsByFile.values()];
}

/** The positions in the cut of each set's chains. A single chain that differs is an outlier, and makes no set. */
function findChainSets(analysis: Analysis, probes: Quantity[]): number[][] | undefined {
  const files = groupChainsByFile(analysis);
  const { rhat } = analysis.getSummary(probes[0]);
  if (files.length < 2 || rhat <= RHAT_LIMITS.error) return undefined;
  const maxRhat = Math.min(1 + (rhat - 1) / 3, MAX_WITHIN_RHAT);
  const probeDraws = probes.map((probe) =>
    analysis.getKeptDraws(probe).map((chain) => thinValues(chain, MAX_PROBE_DRAWS)),
  );
  const doChainsAgree = (positions: number[]): boolean =>
    probeDraws.every((chains) => {
      const selected = positions.map((position) => chains[position]);
      const { summary } = summarizeChains(selected, analysis.summary.level);
      return summary.rhat <= maxRhat || summary.obstacle === "constant";
    });
  const sets: number[][][] = [];
  for (const file of files) {
    const set = sets.find(([firstFile]) => doChainsAgree([...firstFile, ...file]));
    if (set) set.push(file);
    else if (sets.push([file]) > MAX_SET_COUNT) return undefined;
  }
  const chainSets = sets.map((set) => set.flat());
  return chainSets.length > 1 && chainSets.every((set) => set.length > 1 && doChainsAgree(set)) ? chainSets : undefined;
}

/** Whether the files fall into sets that agree within and differ between. `highRhat` is sorted, the worst first. */
export function detectMixedRuns(analysis: Analysis, highRhat: Quantity[]): Finding | undefined {
  const sets = highRhat.length > 0 && findChainSets(analysis, highRhat.slice(0, PROBE_COUNT));
  if (!sets) return undefined;
  const chainSets = sets.map((set) => set.map((position) => analysis.cut[position].index + 1));
  const getFile = (chain: number): string => analysis.draws.chains[chain - 1].file ?? "";
  const descriptions = chainSets.map((set) => {
    const fileNames = [...new Set(set.map(getFile))].map(getBaseName);
    return `chains ${formatList(set.map(String), 8)} (${formatList(fileNames, 2)})`;
  });
  const { names, quantities } = formatQuantityNames(highRhat);
  return {
    code: "mixed-runs",
    severity: "error",
    message:
      `The files fall into ${formatInteger(sets.length)} sets that agree within and differ between: ${descriptions.join("; ")}. ` +
      `They differ about ${names}, with an R-hat of up to ${formatRhat(analysis.getSummary(highRhat[0]).rhat)}. ` +
      "They are different runs, or one run whose chains found separate modes. Compare the sets; on the command line, give the same files to posterior-lens compare --split.",
    quantities,
    chainSets,
    file: getFile(chainSets[1][0]),
  };
}

import { getColumn } from "../../draws/draws";
import type { Finding } from "../../finding";
import type { AnalysisRequest } from "../../spec/request";
import { formatList } from "../../text/text";
import type { Analysis } from "../analysis";

export interface DrawLocation extends Pick<Finding, "file" | "line"> {
  chain: number;
}

/** The chain at `cutIndex` among the included chains, and the line of its kept draw `keptRow`. */
export function getDrawLocation({ draws, cut }: Analysis, cutIndex: number, keptRow = 0): DrawLocation {
  const { index, burnIn } = cut[cutIndex];
  const chain = draws.chains[index];
  const line = draws.lineColumn === undefined ? undefined : getColumn(chain, draws.lineColumn).at(burnIn + keptRow);
  return { chain: index + 1, file: chain.file, line };
}

/** The first few of many quantities, for a finding's message and its list. */
export function formatQuantityNames(quantities: { name: string }[]): { names: string; quantities: string[] } {
  const names = quantities.map(({ name }) => name);
  return { names: formatList(names, 3), quantities: names.slice(0, 10) };
}

/** "Chain 2 is" or "Chains 1 and 3 are", with the two forms of a verb. */
export function formatChainSubject(chainNumbers: number[], singularVerb: string, pluralVerb: string): string {
  const list = formatList(chainNumbers.map(String));
  return chainNumbers.length > 1 ? `Chains ${list} ${pluralVerb}` : `Chain ${list} ${singularVerb}`;
}

export function createExcludeChainRemedy({ request }: Analysis, chain: number): Finding["remedy"] {
  return { label: `Leave out chain ${chain}`, change: { excludeChains: [...(request.excludeChains ?? []), chain] } };
}

/** Changing the burn-in samples nothing: a sampled run keeps its `sampledRows`, so its kept draws change instead. */
export function createBurnInPatch(burnIn: number, sampledRows?: number): Partial<AnalysisRequest> {
  return sampledRows === undefined ? { burnIn } : { burnIn, draws: sampledRows - burnIn };
}

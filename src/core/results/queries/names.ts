import type { Analysis } from "../analysis";
import { sortQuantitiesByHealth } from "../health";
import { getPairedDraws, type PairedDraws } from "./diagnostics";

export interface NameMatches {
  /** The number of matches, of which `names` are the first. */
  total: number;
  names: string[];
}

/** Up to `count` quantity names that contain `search`, ignoring case and spaces: an exact match, then prefixes, then the rest. */
export function searchQuantityNames(
  analysis: Analysis,
  { search, count }: { search: string; count: number },
): NameMatches {
  const normalizeName = (name: string): string => name.toLowerCase().replace(/\s/g, "");
  const searchText = normalizeName(search);
  const matchesByRank: string[][] = [[], [], []];
  for (const { name } of analysis.reported) {
    const normalized = normalizeName(name);
    const offset = normalized.indexOf(searchText);
    if (offset >= 0) matchesByRank[normalized === searchText ? 0 : offset === 0 ? 1 : 2].push(name);
  }
  const matches = matchesByRank.flat();
  return { total: matches.length, names: matches.slice(0, count) };
}

interface PairSelection {
  names?: string[];
  first: string;
  defaultCount: number;
}

/** Functions of other quantities, whose pair plots show nothing new. */
const REDUNDANT_NAME_PATTERN = /^(lp__$|sigma2\b|yNew\b)/;

/** Those of `names` that the run has or, if it has none, `first` and then the leading quantities: a file's worst. */
async function selectPairNames(analysis: Analysis, { names, first, defaultCount }: PairSelection): Promise<string[]> {
  const existing = names?.filter((name) => analysis.find(name)) ?? [];
  if (existing.length > 0) return existing;
  await analysis.diagnoseAll();
  const leading = (analysis.model ? analysis.reported : sortQuantitiesByHealth(analysis)).map(({ name }) => name);
  const preferred = leading.filter((name) => !REDUNDANT_NAME_PATTERN.test(name));
  return [...new Set([first, ...preferred.slice(0, defaultCount), ...leading.slice(0, defaultCount)])].slice(
    0,
    defaultCount,
  );
}

export async function getSelectedPairs(analysis: Analysis, selection: PairSelection): Promise<PairedDraws[]> {
  return getPairedDraws(analysis, { names: await selectPairNames(analysis, selection) });
}

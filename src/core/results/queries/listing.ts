import type { Analysis } from "../analysis";
import { getVariableName, type Quantity } from "../../draws/draws";
import { type Health, classifyHealth, sortQuantitiesByHealth } from "../health";
import { describeQuantity, type QuantityReport } from "../quantity-report";

export const SAMPLER_FOLD = "Sampler columns";
/** Shorter lists are not worth folding. */
const FOLD_FROM = 13;

interface Fold {
  fold: string;
  members: Quantity[];
}

export type ListedRow =
  | { fold: string; size: number; open: boolean; health: Health; worst?: QuantityReport }
  | { report: QuantityReport; health: Health; nested: boolean; meaning?: string };

export interface Listing {
  total: number;
  from: number;
  rows: ListedRow[];
}

export interface ListingQuery {
  search?: string;
  /** The folds that are open. */
  open?: string[];
  /** Lists only this fold's members. */
  within?: string;
  from: number;
  count: number;
}

/** A file's quantities come worst first, and an array stands where its worst element would. */
function listEntries(analysis: Analysis): (Quantity | Fold)[] {
  const ordered = analysis.model ? analysis.reported : sortQuantitiesByHealth(analysis);
  const samplers = analysis.draws.quantities.filter(({ role }) => role === "sampler");
  const last = samplers.length > 0 ? [{ fold: SAMPLER_FOLD, members: samplers }] : [];
  if (ordered.length < (analysis.model ? 2 * FOLD_FROM : FOLD_FROM)) return [...ordered, ...last];
  const byArray = new Map<string | Quantity, Quantity[]>();
  for (const quantity of ordered) {
    const key = getVariableName(quantity) ?? quantity;
    if (!byArray.get(key)?.push(quantity)) byArray.set(key, [quantity]);
  }
  return [
    ...[...byArray].map(([key, members]) => (members.length > 1 ? { fold: key as string, members } : members[0])),
    ...last,
  ];
}

function expandFolds(entries: (Quantity | Fold)[], open: string[]): (Quantity | Fold)[] {
  return entries.flatMap((entry) => ("fold" in entry && open.includes(entry.fold) ? [entry, ...entry.members] : entry));
}

/** One page of the quantity list, so that a list of any length costs the view the same. */
export async function getQuantityListing(
  analysis: Analysis,
  { search = "", open = [], within, from, count }: ListingQuery,
): Promise<Listing> {
  await analysis.diagnoseAll();
  const entries = analysis.memoize(listEntries, () => listEntries(analysis));
  const getMembers = (entry: Quantity | Fold): Quantity[] => ("fold" in entry ? entry.members : [entry]);
  const searchText = search.trim().toLowerCase();
  const displayed: (Quantity | Fold)[] =
    within !== undefined
      ? entries.filter((entry) => "fold" in entry && entry.fold === within).flatMap(getMembers)
      : searchText
        ? entries.flatMap(getMembers).filter(({ name }) => name.toLowerCase().includes(searchText))
        : analysis.memoize(JSON.stringify({ open }), () => expandFolds(entries, open));
  const getHealth = (quantity: Quantity): Health =>
    quantity.role === "sampler" ? "good" : classifyHealth(analysis.getSummary(quantity));
  const start = Math.max(0, Math.min(from, displayed.length - count));
  const rows = displayed.slice(start, start + count).map((entry): ListedRow => {
    if (!("fold" in entry)) {
      const nested =
        !searchText && open.includes(entry.role === "sampler" ? SAMPLER_FOLD : (getVariableName(entry) ?? ""));
      return {
        report: describeQuantity(analysis, entry),
        health: getHealth(entry),
        nested,
        meaning: analysis.getEstimand(entry)?.meaning,
      };
    }
    const { fold, members } = entry;
    const worst = analysis.model
      ? (sortQuantitiesByHealth(analysis).find((quantity) => getVariableName(quantity) === fold) ?? members[0])
      : members[0];
    return {
      fold,
      size: members.length,
      open: open.includes(fold),
      health: getHealth(worst),
      worst: worst.role === "sampler" ? undefined : describeQuantity(analysis, worst),
    };
  });
  return { total: displayed.length, from: start, rows };
}

import type { Analysis } from "../analysis";
import { gewekeZ } from "../../diagnostics/geweke";
import { summarizeChains } from "../../diagnostics/summary";
import { getColumn, getChainDraws, type Quantity } from "../../draws/draws";
import { clamp, concatenate, range } from "../../math/arrays";
import { isTestable } from "../classic-tests";
import { formatEss, createIntervalFormatter, formatSignificant, formatToDecimalExponent } from "../../text/numbers";
import { describeQuantity } from "../quantity-report";
import type { Named } from "./quantity";
import { chooseBins, type Histogram, computeHistogram } from "./plot-data";

/** One chain's own figures, as they are shown. */
export interface ChainFigures {
  chain: number;
  included: boolean;
  kept: number;
  mean: string;
  sd: string;
  ess: string;
  gewekeZ: string;
}

function getKeptChainDraws({ draws, request }: Analysis, quantity: Quantity, chain: number): Float64Array {
  return getChainDraws(draws.chains[chain], quantity).subarray(request.burnIn ?? draws.chains[chain].burnIn);
}

function computeChainFigures(analysis: Analysis, quantity: Quantity, chain: number): ChainFigures {
  const kept = getKeptChainDraws(analysis, quantity, chain);
  const { mean, sd, essBulk } = summarizeChains([kept], analysis.summary.level).summary;
  return {
    chain,
    included: analysis.cut.some(({ index }) => index === chain),
    kept: kept.length,
    mean: createIntervalFormatter(describeQuantity(analysis, quantity).draws.eti)(mean),
    sd: formatSignificant(sd, 2),
    ess: formatEss(essBulk),
    gewekeZ: formatToDecimalExponent(isTestable(kept) ? gewekeZ(kept) : NaN, -2),
  };
}

export function getChainFigures(analysis: Analysis, { name }: Named): ChainFigures[] {
  return analysis.draws.chains.map((_, chain) => computeChainFigures(analysis, analysis.getQuantity(name), chain));
}

export interface ChainAgainstOthers {
  figures: ChainFigures;
  selected: Histogram;
  others?: Histogram;
}

export function compareChainWithOthers(
  analysis: Analysis,
  { name, chain }: Named & { chain: number },
): ChainAgainstOthers {
  const quantity = analysis.getQuantity(name);
  const selected = getKeptChainDraws(analysis, quantity, chain);
  const others = concatenate(
    analysis.getKeptDraws(quantity).filter((_, position) => analysis.cut[position].index !== chain),
  );
  const bins = chooseBins(concatenate([selected, others]));
  return {
    figures: computeChainFigures(analysis, quantity, chain),
    selected: computeHistogram(selected, bins),
    others: others.length > 0 ? computeHistogram(others, bins) : undefined,
  };
}

export interface DrawsPage {
  total: number;
  from: number;
  rows: { iteration: number; value: number; dropped: boolean; line?: number }[];
}

/** The draws themselves. The iteration is the file's own number, where it has one. */
export function getDrawsPage(
  analysis: Analysis,
  { name, chain, from, count }: Named & { chain: number; from: number; count: number },
): DrawsPage {
  const { draws, request, model } = analysis;
  const quantity = analysis.getQuantity(name);
  const stored = draws.chains[chain];
  const values = getChainDraws(stored, quantity);
  const [iterations, lines] = [quantity.iterationColumn ?? draws.iterationColumn, draws.lineColumn].map((column) =>
    column === undefined ? undefined : getColumn(stored, column),
  );
  const start = clamp(from, 0, Math.max(0, values.length - count));
  const rows = range(Math.min(count, values.length)).map((offset) => {
    const row = start + offset;
    const iteration = iterations?.[row] ?? (row + 1) * (model ? request.thin : 1);
    return { iteration, value: values[row], dropped: row < (request.burnIn ?? stored.burnIn), line: lines?.[row] };
  });
  return { total: values.length, from: start, rows };
}

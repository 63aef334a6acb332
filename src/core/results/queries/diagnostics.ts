import type { Analysis } from "../analysis";
import { MIN_DRAWS } from "../../diagnostics/convergence";
import { bfmi } from "../../diagnostics/energy";
import { summarizeChains } from "../../diagnostics/summary";
import { getVariableName } from "../../draws/draws";
import { sortUnique, concatenate, countLessOrEqual, linspace, extent, range } from "../../math/arrays";
import { mean } from "../../math/moments";
import type { Interval } from "../../math/order-statistics";
import { sortFiniteValues } from "../../math/sort";
import { runClassicTests } from "../classic-tests";
import { getEstimate } from "../quantity-report";
import type { TextTable } from "../summary-table";
import type { ChainCurve, Named } from "./quantity";
import { chooseBins, type Curve, type Histogram, computeHistogram, thinValues } from "./plot-data";

// Further evidence on whether the chains can be trusted.

const RANK_BINS = 20;

/** How often each chain's draws fall in each twentieth of the pooled ranks, against 1 for even mixing. */
export function getRankHistograms(analysis: Analysis, { name }: Named): ChainCurve[] {
  const kept = analysis
    .getKeptDraws(analysis.getQuantity(name))
    .map((chain) => thinValues(chain, 20_000).filter(Number.isFinite));
  const sorted = sortFiniteValues(concatenate(kept));
  const negated = sorted.map((value) => -value).reverse();
  return kept.map((chain, position) => {
    const ys = range(RANK_BINS).map(() => 0);
    for (const value of chain) {
      // Tied draws share all the ranks that they span.
      const [from, to] = [sorted.length - countLessOrEqual(negated, -value), countLessOrEqual(sorted, value)].map(
        (rank) => (rank * RANK_BINS) / sorted.length,
      );
      for (let bin = Math.floor(from); bin < to; bin++) {
        ys[bin] += ((Math.min(to, bin + 1) - Math.max(from, bin)) / (to - from)) * (RANK_BINS / chain.length);
      }
    }
    return {
      chain: analysis.cut[position].index,
      xs: range(RANK_BINS).map((bin) => (100 * (bin + 0.5)) / RANK_BINS),
      ys,
    };
  });
}

export function getRunningMeans(analysis: Analysis, { name }: Named): ChainCurve[] {
  return analysis.getKeptDraws(analysis.getQuantity(name)).map((chain, position) => {
    const line: ChainCurve = { chain: analysis.cut[position].index, xs: [], ys: [] };
    const step = Math.ceil(chain.length / 300);
    for (let row = 0, total = 0; row < chain.length; row++) {
      total += chain[row] - chain[0];
      if ((row + 1) % step !== 0) continue;
      line.xs.push(row + 1);
      line.ys.push(chain[0] + total / (row + 1));
    }
    return line;
  });
}

/** The ESS of ever longer beginnings of the chains. It grows in a straight line if all is well. */
export function getEssGrowth(analysis: Analysis, { name }: Named): { bulk: Curve; tail: Curve } {
  const kept = analysis.getKeptDraws(analysis.getQuantity(name));
  const shortest = Math.min(...kept.map(({ length }) => length));
  const points = analysis.keptCount > 200_000 ? 5 : 13;
  const xs = sortUnique(linspace(0, shortest, points).map(Math.round)).filter((length) => length >= MIN_DRAWS);
  const summaries = xs.map(
    (length) =>
      summarizeChains(
        kept.map((chain) => chain.subarray(0, length)),
        analysis.summary.level,
      ).summary,
  );
  return {
    bulk: { xs, ys: summaries.map(({ essBulk }) => essBulk) },
    tail: { xs, ys: summaries.map(({ essTail }) => essTail) },
  };
}

export interface PairedDraws {
  name: string;
  /** The same draws for each quantity. */
  ordinary: number[];
  divergent: number[];
}

export function getPairedDraws(analysis: Analysis, { names }: { names: string[] }): PairedDraws[] {
  const columns = names.map((name) => analysis.getPooledDraws(analysis.getQuantity(name)));
  const { divergent } = analysis.draws.hamiltonian ?? {};
  const flags = divergent === undefined ? undefined : analysis.getPooledDraws({ column: divergent });
  const rows = new Float64Array(Math.min(...columns.map(({ length }) => length))).map((_, row) => row);
  const ordinary = thinValues(rows, 1200).filter((row) => !flags?.[row]);
  const diverged = thinValues(
    rows.filter((row) => flags?.[row]),
    600,
  );
  return names.map((name, index) => ({
    name,
    ordinary: Array.from(ordinary, (row) => columns[index][row]),
    divergent: Array.from(diverged, (row) => columns[index][row]),
  }));
}

/** The energy's spread against that of its steps. If the steps are much narrower, the sampler explores slowly. */
export function getEnergyHistograms(analysis: Analysis): { levels: Histogram; steps: Histogram; bfmi: number[] } {
  const kept = analysis.getKeptDraws({ column: analysis.draws.hamiltonian?.energy as number });
  const centres = kept.map((chain) => mean(chain));
  const levels = concatenate(kept.map((chain, position) => chain.map((value) => value - centres[position])));
  const steps = concatenate(kept.map((chain) => chain.subarray(1).map((value, row) => value - chain[row])));
  const bins = { edges: linspace(...extent(chooseBins(concatenate([levels, steps])).edges), 31) };
  return { levels: computeHistogram(levels, bins), steps: computeHistogram(steps, bins), bfmi: kept.map(bfmi) };
}

export interface Forest {
  total: number;
  rows: { name: string; median: number; eti: Interval }[];
}

/** One page of an array's elements, in their own order. */
export function getForestPage(
  analysis: Analysis,
  { array, from, count }: { array: string; from: number; count: number },
): Forest {
  const elements = analysis.reported.filter((quantity) => getVariableName(quantity) === array);
  const rows = elements.slice(from, from + count).map((quantity) => {
    const { median, eti } = getEstimate(analysis, quantity);
    return { name: quantity.name, median, eti };
  });
  return { total: elements.length, rows };
}

export function getClassicTestTable(analysis: Analysis, { name }: Named): TextTable {
  const { headings, rows } = runClassicTests(analysis, [analysis.getQuantity(name)]).table;
  return { headings: headings.slice(1), rows: rows.map((cells) => cells.slice(1)) };
}

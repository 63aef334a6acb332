import { range } from "../../math/arrays";
import type { Analysis } from "../analysis";
import { createLooReport, describeRow, type FlaggedRow, type LooReport } from "../loo/loo-report";
import type { PointwiseLoo } from "../loo/pointwise-loo";

const MAX_POINTS = 3000;
const MAX_LISTED_ROWS = 50;
const MIN_LISTED_ROWS = 5;

export interface LooView {
  report: Omit<LooReport, "highParetoK">;
  flaggedCount: number;
  /** In row order. Of many rows, each point is the one with the highest k among its neighbors. */
  points: FlaggedRow[];
  /** The flagged rows or, if they are few, those with the highest k. */
  listedRows: (FlaggedRow & { elpd: number; response?: number })[];
}

export function createLooView(loo: PointwiseLoo): LooView {
  const { highParetoK, ...report } = createLooReport(loo);
  const rowCount = loo.paretoK.length;
  const compareRows = (a: number, b: number): number => (loo.paretoK[b] || -Infinity) - (loo.paretoK[a] || -Infinity);
  const order = range(rowCount).sort(compareRows);
  const binSize = Math.ceil(rowCount / MAX_POINTS);
  const rowByBin: number[] = [];
  for (const row of order) rowByBin[Math.floor(row / binSize)] ??= row;
  return {
    report,
    flaggedCount: highParetoK.length,
    points: rowByBin.map((row) => describeRow(loo, row)),
    listedRows: order
      .slice(0, Math.min(Math.max(highParetoK.length, MIN_LISTED_ROWS), MAX_LISTED_ROWS))
      .map((row) => ({ ...describeRow(loo, row), elpd: loo.elpd[row], response: loo.identity?.responses[row] })),
  };
}

/** Undefined unless the request asks for leave-one-out. */
export async function getLooView(analysis: Analysis): Promise<LooView | undefined> {
  return analysis.summary.loo ? createLooView(await analysis.crossValidate()) : undefined;
}

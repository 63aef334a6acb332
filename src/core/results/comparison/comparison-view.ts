import type { Quantity } from "../../draws/draws";
import type { Interval } from "../../math/order-statistics";
import type { Analysis } from "../analysis";
import { getMinEss } from "../health";
import { getEstimate } from "../quantity-report";
import { createLooView, type LooView } from "../queries/loo";
import type { Curve, Histogram } from "../queries/plot-data";
import { getMarginalView } from "../queries/quantity";
import type { ComparisonReport, RunReport } from "./comparison-report";
import type { SharedQuantity } from "./shared-quantities";

/** The shared quantities that a page holds charts of. */
const MAX_QUANTITY_COUNT = 200;

/** One run's posterior of a shared quantity. A discrete one has no density. */
export interface ComparedMarginal {
  /** The index of the run. */
  run: number;
  median: number;
  eti: Interval;
  ess: number;
  density?: Curve;
  histogram: Histogram;
}

export interface ComparedQuantity extends Omit<SharedQuantity, "quantities"> {
  marginals: ComparedMarginal[];
}

/** All that the comparison's page displays. It holds no draws. */
export interface ComparisonView extends Omit<ComparisonReport, "runs" | "shared"> {
  runs: (Omit<RunReport, "quantities"> & { looView?: LooView })[];
  quantities: ComparedQuantity[];
  sharedCount: number;
}

function describeMarginal(analysis: Analysis, quantity: Quantity, run: number): ComparedMarginal {
  const { density, histogram } = getMarginalView(analysis, quantity);
  const { median, eti } = getEstimate(analysis, quantity);
  return { run, median, eti, ess: getMinEss(analysis.getSummary(quantity)), density, histogram };
}

export async function createComparisonView(
  analyses: Analysis[],
  { runs, shared: _, ...report }: ComparisonReport,
  shared: SharedQuantity[],
): Promise<ComparisonView> {
  const runViews = runs.map(async ({ quantities: _, loo, ...run }, index) => ({
    ...run,
    loo: loo && { ...loo, highParetoK: [] },
    looView: loo && createLooView(await analyses[index].crossValidate()),
  }));
  return {
    ...report,
    runs: await Promise.all(runViews),
    quantities: shared.slice(0, MAX_QUANTITY_COUNT).map(({ quantities, ...shift }) => ({
      ...shift,
      marginals: quantities.flatMap((quantity, run) =>
        quantity ? describeMarginal(analyses[run], quantity, run) : [],
      ),
    })),
    sharedCount: shared.length,
  };
}

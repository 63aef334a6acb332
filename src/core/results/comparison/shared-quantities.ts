import type { Quantity } from "../../draws/draws";
import { extent } from "../../math/arrays";
import { computeSortedQuantile, type Interval } from "../../math/order-statistics";
import { sortFiniteValues } from "../../math/sort";
import { normalQuantile } from "../../math/special";
import type { Analysis } from "../analysis";
import { getEstimate } from "../quantity-report";
import { thinValues } from "../queries/plot-data";

/** A quantity that two or more runs have. Its arrays have an entry for each run. */
export interface SharedQuantity {
  name: string;
  /** The distance between the lowest and highest median, in the pooled posterior standard deviations of those two runs. */
  shift: number;
  /** The widest interval over the narrowest. */
  widthRatio: number;
  quantities: (Quantity | undefined)[];
}

/** The log density is defined up to a constant, so it differs between models without meaning. */
const LOG_DENSITY_NAMES = ["lp__", "lp"];
/** On the log scale these are other quantities than their namesakes. */
const SCALE_DEPENDENT_PATTERN = /^(mu|sigma2?|yNew|diff|b|sd|r|slope)(\[|$)/;
const NORMAL_IQR = 2 * normalQuantile(0.75);

/** The scale of a model's coefficients. Undefined for a file, which may be on any. */
function getScale({ model }: Analysis): string | undefined {
  const scales: Record<string, string> = { student: "normal", binomial: "bernoulli", negbinomial: "poisson" };
  return model?.id && (scales[model.id] ?? model.id);
}

/** The sd or, where that is infinite or rests on a few draws in the tails, the one that the quartiles imply. */
function estimateSpread(analysis: Analysis, quantity: Quantity): number {
  const { sd, eti } = getEstimate(analysis, quantity);
  if (sd <= eti[1] - eti[0]) return sd;
  const sorted = sortFiniteValues(thinValues(analysis.getPooledDraws(quantity), 4000));
  return (computeSortedQuantile(sorted, 0.75) - computeSortedQuantile(sorted, 0.25)) / NORMAL_IQR || sd;
}

function measureShift(name: string, analyses: Analysis[], quantities: (Quantity | undefined)[]): SharedQuantity {
  const members = quantities
    .flatMap((quantity, run) => (quantity ? { run, quantity, ...getEstimate(analyses[run], quantity) } : []))
    .sort((a, b) => a.median - b.median);
  const [lowest, highest] = [members[0], members[members.length - 1]];
  const spreads = [lowest, highest].map(({ run, quantity }) => estimateSpread(analyses[run], quantity));
  const distance = highest.median - lowest.median;
  const [minWidth, maxWidth]: Interval = extent(members.map(({ eti }) => eti[1] - eti[0]));
  return {
    name,
    shift: distance === 0 ? 0 : distance / (Math.hypot(...spreads) / Math.SQRT2),
    widthRatio: maxWidth === minWidth ? 1 : maxWidth / minWidth,
    quantities,
  };
}

/** The shared quantities, the one that moved most first, and the names that are shared but mean different things. */
export function listSharedQuantities(analyses: Analysis[]): { shared: SharedQuantity[]; incomparableNames: string[] } {
  const quantitiesByName = new Map<string, (Quantity | undefined)[]>();
  analyses.forEach(({ reported }, run) => {
    for (const quantity of reported) {
      const { name, role } = quantity;
      if (role === "logLikelihood" || role === "sampler" || LOG_DENSITY_NAMES.includes(name)) continue;
      const quantities = quantitiesByName.get(name) ?? analyses.map(() => undefined);
      quantitiesByName.set(name, quantities.with(run, quantity));
    }
  });
  const scales = analyses.map(getScale);
  const shared: SharedQuantity[] = [];
  const incomparableNames: string[] = [];
  for (const [name, quantities] of quantitiesByName) {
    if (quantities.filter(Boolean).length < 2) continue;
    const usedScales = new Set(scales.filter((scale, run) => scale && quantities[run]));
    if (usedScales.size > 1 && SCALE_DEPENDENT_PATTERN.test(name)) incomparableNames.push(name);
    else shared.push(measureShift(name, analyses, quantities));
  }
  return { shared: shared.sort((a, b) => (b.shift || 0) - (a.shift || 0)), incomparableNames };
}

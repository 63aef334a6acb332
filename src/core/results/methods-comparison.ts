import { Analysis } from "./analysis";
import type { Quantity } from "../draws/draws";
import { InputError } from "../errors";
import type { GroupFit, NormalFit } from "../models/fitted-model";
import { prepareValidatedGroups } from "../models/groups/prepare-groups";
import { getModel } from "../models/prepared-model";
import { METHOD_IDS, type MethodId } from "../spec/request";
import { METHODS } from "../models/conjugate/methods/methods";
import { sampleAllChains } from "../samplers/sample-run";
import { essQuantile, MIN_DRAWS } from "../diagnostics/convergence";
import { createSplitChainWorkspace, sortWorkspace } from "../diagnostics/workspace";
import { formatEss, createIntervalFormatter, formatToDecimalExponent } from "../text/numbers";
import { describeQuantity } from "./quantity-report";
import type { TextTable } from "./summary-table";

/** Enough to show an error, and quick enough to draw four times over. */
const MAX_DRAWS = 25_000;

export interface MethodResult {
  method: MethodId;
  name: string;
  /** The mean or, where that has no Monte Carlo error, the median. */
  statistic: "mean" | "median";
  exact: number;
  estimate: number;
  /** Their distance, in Monte Carlo errors. */
  gap: number;
  ess: number;
}

export function requireNormalModel({ model }: Analysis, feature: string): { normal: NormalFit; groups: GroupFit } {
  if (model?.normal && model.groups) return { normal: model.normal, groups: model.groups };
  throw new InputError(`${feature} is for the normal and log-normal models. Choose one of them, or leave it out.`);
}

/** One group's posterior, drawn by each method with the request's seed. */
export function sampleWithEachMethod(analysis: Analysis, group: number): Analysis[] {
  const { normal, groups } = requireNormalModel(analysis, "The comparison of methods");
  const data = { ...groups.data, groups: [groups.data.groups[group]], grouped: false };
  return analysis.memoize(`methods ${group}`, () =>
    METHOD_IDS.map((method) => {
      const { seed, level, chains, draws, guarantee } = analysis.request;
      const length = Math.max(MIN_DRAWS, Math.min(draws, Math.ceil((4 * MAX_DRAWS) / chains)));
      const request = { values: [], seed, level, chains, guarantee, method, thin: 1, draws: length };
      const prepared = prepareValidatedGroups(data, { prior: normal.settings.prior, method });
      return new Analysis({
        request,
        title: "",
        findings: [],
        prepared,
        draws: sampleAllChains(getModel(prepared).sampler, request),
      });
    }),
  );
}

function compareWithExact(analysis: Analysis, quantity: Quantity): MethodResult {
  const { exact, draws } = describeQuantity(analysis, quantity);
  const statistic = Number.isNaN(draws.mcseMean) ? "median" : "mean";
  const [truth, estimate] = [exact?.[statistic] ?? NaN, draws[statistic]];
  const computeMedianError = (): number => {
    const ess = essQuantile(sortWorkspace(createSplitChainWorkspace(analysis.getKeptDraws(quantity))), 0.5);
    return 0.5 / Math.sqrt(ess) / (analysis.getEstimand(quantity)?.exact?.pdf(truth) ?? NaN);
  };
  const gap = (estimate - truth) / (statistic === "mean" ? draws.mcseMean : computeMedianError());
  const method = analysis.request.method as MethodId;
  return { method, name: quantity.name, statistic, exact: truth, estimate, gap, ess: draws.essBulk };
}

export function compareMethods(analysis: Analysis, group: number): { results: MethodResult[]; table: TextTable } {
  const runs = sampleWithEachMethod(analysis, group);
  const results = ["mu", "sigma2"].flatMap((name) => runs.map((run) => compareWithExact(run, run.getQuantity(name))));
  const rows = results.map(({ method, name, statistic, exact, estimate, gap, ess }) => {
    // To the digit at which the estimates differ from the truth.
    const error = Math.abs((estimate - exact) / gap);
    const format = createIntervalFormatter([exact - 5 * error, exact + 5 * error]);
    return [
      `${statistic} of ${name}`,
      METHODS[method].label,
      format(exact),
      format(estimate),
      formatToDecimalExponent(gap, -1),
      formatEss(ess),
    ];
  });
  return {
    results,
    table: { headings: ["Figure", "Method", "Exact", "From draws", "Gap in MC errors", "Bulk ESS"], rows },
  };
}

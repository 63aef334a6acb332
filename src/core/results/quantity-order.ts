import { getVariableName, type Quantity } from "../draws/draws";
import type { Analysis } from "./analysis";
import { sortQuantitiesByHealth } from "./health";
import type { QuantityReport } from "./quantity-report";

/** Conventional names of posterior predictions, such as y_rep, yhat and pred_y. */
const PREDICTION_NAME = /^y_?(rep|pred|hat|new|sim|tilde|ppc)|(^|_)(rep|pred|ppc)(_|$)/i;
/** A longer array probably has one element for each observation. */
const MAX_PARAMETER_ARRAY_SIZE = 50;

/** Splits the reported quantities, keeping the order of `quantities`, into parameters, long arrays and pointwise arrays. */
export function groupByPriority({ reported }: Analysis, quantities: Quantity[] = reported): Quantity[][] {
  const sizes = new Map<string | undefined, number>();
  for (const quantity of reported) {
    const variable = getVariableName(quantity);
    sizes.set(variable, (sizes.get(variable) ?? 0) + 1);
  }
  const groups: Quantity[][] = [[], [], []];
  for (const quantity of quantities) {
    const variable = getVariableName(quantity);
    const isPointwise = quantity.role === "logLikelihood" || PREDICTION_NAME.test(variable ?? "");
    const isLong = variable !== undefined && (sizes.get(variable) as number) > MAX_PARAMETER_ARRAY_SIZE;
    groups[isPointwise ? 2 : isLong ? 1 : 0].push(quantity);
  }
  return groups.filter((group) => group.length > 0);
}

/** At most `maxCount` of the reports of a file's quantities, by priority. If some must be left out, the worst come first. */
export function selectInspectedQuantities(
  reports: QuantityReport[],
  analysis: Analysis,
  maxCount: number,
): QuantityReport[] {
  const groups = groupByPriority(analysis, reports.length > maxCount ? sortQuantitiesByHealth(analysis) : undefined);
  const byName = new Map(reports.map((report) => [report.name, report]));
  return groups
    .flat()
    .slice(0, maxCount)
    .flatMap(({ name }) => byName.get(name) ?? []);
}

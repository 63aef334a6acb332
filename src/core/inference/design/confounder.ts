import { studentT } from "../../distributions/student-t";
import { quoteColumnName } from "../../formula/variable";
import { formatList } from "../../text/text";
import type { DesignIssue } from "./design-issue";
import { type DesignTable, type OtherColumn, selectFilledRows } from "./design-table";
import { computeFTestProbability, OrthogonalFit } from "./orthogonal-fit";
import { centerValues, createIndicators, getWorkingModel, rankResiduals } from "./working-model";

const MAX_LEVELS = 20;
/** The false-alarm rate that all columns share, in the test that a column is related to the response. */
const ALARM_RATE = 0.05;
/** A column that leaves less of the residual variance than this is the response in other units. */
const MIN_UNEXPLAINED_SHARE = 1e-3;

/** The gain in BIC from adjusting for `other`, if that moves a comparison by over half its 95% interval's width. */
function scoreCandidate(allRows: DesignTable, other: OtherColumn): number | undefined {
  const filled = selectFilledRows(allRows, other);
  if (!filled || (filled.column.type === "factor" && filled.column.levels.length > MAX_LEVELS)) return undefined;
  const { table, column } = filled;
  const model = getWorkingModel(table);
  const { fit, contrasts, observationCount } = model;
  const added = (column.type === "numeric" ? [centerValues(column.values)] : createIndicators(column)).map(
    model.transform,
  );
  /** The fit with the column, if the column is related to the response beyond chance. */
  const adjustFit = (unadjusted: OrthogonalFit): OrthogonalFit | undefined => {
    const extended = new OrthogonalFit(unadjusted);
    for (const values of added) extended.addColumn(values);
    const [before, after] = [unadjusted.residualSumOfSquares, extended.residualSumOfSquares];
    const probability = computeFTestProbability(before, after, added.length, observationCount - extended.rank);
    return probability < ALARM_RATE / allRows.others.length ? extended : undefined;
  };
  const adjusted = adjustFit(fit);
  // A column that the groups determine cannot be adjusted for.
  if (!adjusted || adjusted.rank < fit.rank + added.length) return undefined;
  const [before, after] = [fit.residualSumOfSquares, adjusted.residualSumOfSquares];
  if (!(after > MIN_UNEXPLAINED_SHARE * before)) return undefined;

  const degrees = observationCount - fit.rank;
  const halfWidthPerUnit = studentT(degrees, 0, Math.sqrt(before / degrees)).quantile(0.975);
  const movesComparison = contrasts.some((contrast) => {
    const { estimate, unitError } = fit.estimateContrast(contrast);
    return Math.abs(adjusted.estimateContrast(contrast).estimate - estimate) > halfWidthPerUnit * unitError;
  });
  if (!movesComparison || !adjustFit(rankResiduals(model).fit)) return undefined;
  return observationCount * Math.log(before / after) - added.length * Math.log(observationCount);
}

/** A column that is related both to the response and to what is compared. Its remedy includes that of `clustering`. */
export function detectConfounder(table: DesignTable, clustering?: DesignIssue): DesignIssue | undefined {
  if (!getWorkingModel(table).hasComparison) return undefined;
  const [best, ...rest] = table.others
    .flatMap((other) => {
      const score = scoreCandidate(table, other);
      return score === undefined ? [] : [{ ...other, score }];
    })
    .sort((a, b) => b.score - a.score);
  if (!best) return undefined;
  const { formula, focusVariables } = table.model;
  const compared = formatList(focusVariables.map((index) => formula.variables[index].label));
  const clustered = clustering?.column === best.name ? undefined : clustering?.alternatives[0];
  const restTitles = formatList(rest.map(({ title }) => title));
  return {
    code: "confounder",
    column: best.name,
    evidence: `${best.title} is related both to ${formula.variables[0].label} and to ${compared}, and adjusting for it moves the answer.`,
    advice:
      `Adjust for ${best.title} if it is a common cause, and not if it is a consequence of ${compared}: the data cannot tell which.` +
      (rest.length > 0 ? ` Adjusting for ${restTitles} would also move the answer.` : ""),
    alternatives: [
      {
        label: `Adjust for ${best.title}`,
        condition: `adjusted for ${best.title}${clustered ? ` and ${clustered.condition}` : ""}`,
        change: { formula: `${clustered?.change.formula ?? formula.source.trim()} + ${quoteColumnName(best.name)}` },
      },
    ],
  };
}

import type { RegressionFit } from "../../models/regression/regression-fit";
import { listVariableColumns } from "../../formula/variable";
import { createIntervalFormatter } from "../../text/numbers";
import { formatList } from "../../text/text";

/**
 * What an estimate about the variables `subject` holds fixed: "at equal Bwt, averaged over wool". An `isContrast` of the
 * linear predictor does not depend on the values of variables that share no term with `subject`.
 */
export function formatConditions(
  { data }: RegressionFit,
  subject: number[],
  isContrast: boolean,
  givenColumns: string[] = [],
): string {
  const { variables, terms } = data.model.formula;
  const subjectColumns = [...givenColumns, ...subject.flatMap((index) => listVariableColumns(variables[index]))];
  const [equal, atMean, averaged] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const index of [...new Set(terms.flat())].sort((a, b) => a - b)) {
    const matters =
      !isContrast || terms.some((term) => term.includes(index) && term.some((other) => subject.includes(other)));
    for (const name of listVariableColumns(variables[index])) {
      if (subjectColumns.includes(name)) continue;
      const isAveraged = data.levels[index] !== null || data.columns.get(name)?.type === "factor";
      (!matters ? equal : isAveraged ? averaged : atMean).add(name);
    }
  }
  const formatMean = (name: string): string => {
    const column = data.columns.get(name);
    return column?.type === "numeric" ? `${name} (${formatColumnValue(column.mean, column)})` : name;
  };
  const equalNames = [...equal].filter((name) => !atMean.has(name) && !averaged.has(name));
  return [
    equalNames.length > 0 && `at equal ${formatList(equalNames)}`,
    atMean.size > 0 && `at the mean of ${formatList([...atMean].map(formatMean))}`,
    averaged.size > 0 && `averaged over ${formatList([...averaged])}`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** To about a hundredth of the column's range. */
export function formatColumnValue(value: number, { min, max }: { min: number; max: number }): string {
  return createIntervalFormatter([min, max])(value);
}

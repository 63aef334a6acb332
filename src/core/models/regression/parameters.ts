import { INTERCEPT_NAME } from "../../formula/coding";
import { RESPONSE_INDEX } from "../../formula/formula";
import type { Estimand } from "../estimand";
import type { ReportedCoefficient } from "./baseline";
import { createEstimandNames, createLinearValue, type RegressionContext } from "./linear-estimand";
import { getSigmaMarginal } from "./linear-model";

const FAMILY_PARAMETER_MEANINGS: Record<string, string | undefined> = {
  sigma: "residual standard deviation",
  nu: "degrees of freedom",
  shape: "shape",
  cutpoint: "cutpoint",
};

export function listCoefficients(context: RegressionContext, coefficients: ReportedCoefficient[]): Estimand[] {
  return coefficients
    .slice(context.data.model.family === "ordinal" ? 1 : 0)
    .map(({ column: { name, parts }, combination }) => ({
      ...createEstimandNames("b", [name], parts.length === 0 ? "intercept" : `coefficient of ${name}`),
      ...createLinearValue(context, combination),
    }));
}

export function listFamilyParameters(context: RegressionContext, coefficients: ReportedCoefficient[]): Estimand[] {
  const { data, layout } = context;
  const { family, formula } = data.model;
  const response = formula.variables[RESPONSE_INDEX].label;
  return layout.familyParameters.map(({ name, column }) => {
    const [, kind, index = ""] = /^([^[]+)(?:\[(.*)\])?$/s.exec(name) as RegExpExecArray;
    const noun =
      kind === "sigma" && family === "student" ? "residual scale" : (FAMILY_PARAMETER_MEANINGS[kind] ?? kind);
    const suffix =
      index === "" ? "" : kind === "cutpoint" ? ` above ${data.categories?.[Number(index) - 1]}` : ` in ${index}`;
    const subject = `the ${noun} of ${family === "lognormal" ? "the logarithm of " : ""}${response}${suffix}`;
    const names = createEstimandNames(kind, [index], noun + suffix, subject);
    if (kind !== "cutpoint")
      return { ...names, source: column, exact: data.isExact ? getSigmaMarginal(data) : undefined };
    // The cutpoints take up the intercept that another baseline would have.
    const negatedIntercept = coefficients[0].combination.map((weight) => -weight);
    return { ...names, ...createLinearValue(context, negatedIntercept, new Map([[column, 1]])) };
  });
}

function formatEffect(columnName: string): string {
  return columnName === INTERCEPT_NAME ? "intercept" : `slope of ${columnName}`;
}

/** Each random term's standard deviations and correlations. */
export function listRandomTermSpreads({ data, layout }: RegressionContext): Estimand[] {
  return data.randomTerms.flatMap(({ groupName, columns }, termIndex) => {
    const { sds, correlations } = layout.randomTerms[termIndex];
    return [
      ...columns.map(({ name }, index) => ({
        ...createEstimandNames(
          "sd",
          [groupName, name],
          `standard deviation of the ${formatEffect(name)} between levels of ${groupName}`,
        ),
        source: sds[index],
      })),
      ...correlations.map(({ first, second, column }) => {
        const names = [columns[first].name, columns[second].name];
        const meaning = `correlation of the ${names.map(formatEffect).join(" with the ")} across levels of ${groupName}`;
        return { ...createEstimandNames("cor", [groupName, ...names], meaning), source: column };
      }),
    ];
  });
}

export function listUnitEffects({ data, layout }: RegressionContext): Estimand[] {
  return data.randomTerms.flatMap(({ groupName, columns, levels }, termIndex) =>
    levels.flatMap((level, levelIndex) =>
      columns.map(({ name }, index) => ({
        ...createEstimandNames(
          "r",
          [groupName, level, name],
          `deviation of the ${formatEffect(name)} in ${groupName} ${level}`,
        ),
        source: layout.randomTerms[termIndex].effectOffset + levelIndex * columns.length + index,
      })),
    ),
  );
}

import { FAMILIES } from "../../families/families";
import { capitalizeText, formatCount, formatList } from "../../text/text";
import type { ModelDescription } from "../estimand";
import type { RegressionData } from "./regression-data";

function listPriors({ model, randomTerms, censoredCount, fixedColumns }: RegressionData): string[] {
  const family = FAMILIES[model.family];
  const isLocationScale = family.link === "identity";
  const [center, scale] = isLocationScale
    ? ["ȳ", "2.5 s"]
    : [family.link === "log" ? "the log of the overall rate" : "0", "2.5"];
  const hasIntercept = model.formula.hasIntercept && model.family !== "ordinal";
  const coefficientPriors =
    isLocationScale && censoredCount === 0
      ? ["flat on the coefficients"]
      : [
          hasIntercept && `t₃(${center}, ${scale}) on the intercept at centered predictors`,
          fixedColumns.length > Number(model.formula.hasIntercept) &&
            `a multivariate t₃ of scale ${scale} on the centered linear predictor's root mean square`,
        ];
  return [
    ...coefficientPriors,
    ...family.priorDescriptions,
    randomTerms.length > 0 &&
      `half-t₃(0, ${isLocationScale ? "s" : "2.5"}) on the standard deviation of each standardized random effect`,
    randomTerms.some(({ isCorrelated, columns }) => isCorrelated && columns.length > 1) &&
      "LKJ(1) on their correlations",
  ].filter((prior) => typeof prior === "string");
}

function describePriors(data: RegressionData): string {
  if (data.isExact) return "the reference prior, p(b, σ²) ∝ 1/σ²";
  const { family } = data.model;
  const scale =
    FAMILIES[family].link === "identity"
      ? `, where s is the standard deviation of the ${family === "lognormal" ? "logarithm of the " : ""}response`
      : "";
  return `these priors: ${listPriors(data).join("; ")}${scale}`;
}

/** `samplerName` continues "made by". */
export function describeRegression(data: RegressionData, samplerName: string): ModelDescription {
  const { model, randomTerms, censoredCount, categories } = data;
  const { label, link } = FAMILIES[model.family];
  const kind = `${label} ${randomTerms.length > 0 ? "mixed" : link === "identity" ? "linear" : "regression"} model`;
  const details = [
    link !== "identity" && `a ${link.replace("-", " ")} link`,
    categories && `the levels ${categories.join(" < ")}`,
    model.trials !== undefined && `${model.trials} as the number of trials`,
    model.exposure !== undefined && `${model.exposure} as the exposure`,
    model.hasCellSummaries
      ? "each cell's n, mean and sd in place of its rows"
      : model.weights !== undefined && `${model.weights} as frequencies`,
    model.sigmaBy !== undefined && `a residual standard deviation for each level of ${model.sigmaBy}`,
    censoredCount > 0 && formatCount(censoredCount, "censored value"),
    `rows that are independent given its terms`,
  ].filter((detail) => typeof detail === "string");
  return {
    model: capitalizeText(kind),
    prior: data.isExact ? "reference prior" : undefined,
    assumptions: `the ${kind} ${model.formula.source.trim()}, with ${formatList(details, Infinity)}, under ${describePriors(data)}`,
    sampler: samplerName,
  };
}

import { InputError } from "../errors";
import { collectLeafNodes, parseExpression } from "../expression/parse";
import { FAMILIES } from "../families/families";
import type { Family, FamilyId } from "../families/family";
import { parseFormula } from "../formula/formula";
import { quoteText } from "../text/text";
import type { RegressionSpec } from "./analysis-spec";
import { createImpliedFormula } from "./implied-formula";
import { readSamplingSpec, readSummarySpec, readTableSpec } from "./read-common-spec";
import type { ImpliedColumns, RegressionModelSpec } from "./regression-spec";
import { isGiven, type RequestReader } from "./request-reader";

/** The family that the request names or implies. If it does neither, the data decide. */
function readFamily(reader: RequestReader): FamilyId | undefined {
  const { trials, exposure, levels, sigmaBy, leftCensored, rightCensored } = reader.request;
  const family = reader.take("model");
  if (trials !== undefined && (family ?? "bernoulli") === "bernoulli") return "binomial";
  if (family === "binomial" && trials === undefined) {
    throw new InputError(
      `The binomial model needs ${reader.getLabel("trials")}. For one trial in each row, use the bernoulli model.`,
    );
  }
  if (family) return family;
  if (exposure !== undefined) return "poisson";
  if (isGiven(levels)) return "ordinal";
  return [sigmaBy, leftCensored, rightCensored].some(isGiven) ? "normal" : undefined;
}

function readModelSpec(reader: RequestReader, source: string | ImpliedColumns): RegressionModelSpec {
  const family = readFamily(reader);
  const { inputs, label } = FAMILIES[family ?? "normal"];
  const reason = `does not go with the ${label} model`;
  const takeInput = (
    input: Family["inputs"][number],
    field: "trials" | "exposure" | "sigmaBy" | "leftCensored" | "rightCensored",
  ): string | undefined => reader.takeIf(inputs.includes(input), field, reason);
  const [leftCensored, rightCensored] = (["leftCensored", "rightCensored"] as const).map((field) => {
    const expression = takeInput("censoring", field);
    if (expression === undefined || collectLeafNodes(parseExpression(expression)).length > 0) return expression;
    throw new InputError(
      `${reader.getLabel(field)} is ${quoteText(expression)}, which uses no column. Write a condition, such as status == 0.`,
    );
  });
  return {
    ...(typeof source === "string"
      ? { formula: parseFormula(source) }
      : { formula: createImpliedFormula(source), implied: source }),
    family,
    success: reader.takeIf(family !== "ordinal", "success", reason),
    trials: takeInput("trials", "trials"),
    exposure: takeInput("exposure", "exposure"),
    weights: reader.take("weights"),
    leftCensored,
    rightCensored,
    levels: reader.takeIf(family === "ordinal", "levels", reason),
    sigmaBy: takeInput("sigmaGroups", "sigmaBy"),
  };
}

/** Only a normal likelihood is determined by each cell's n, mean and sd. */
function readCellModelSpec(reader: RequestReader, source: string): RegressionModelSpec {
  const { request, getLabel } = reader;
  const reason = `needs the rows themselves, or totals with ${getLabel("trials")} or ${getLabel("exposure")}, given as the file`;
  reader.takeIf(request.model === "normal", "model", `${request.model} ${reason}`);
  return { formula: parseFormula(source), family: "normal", sigmaBy: reader.take("sigmaBy"), hasCellSummaries: true };
}

/** A model in lme4's notation, on a table. */
export function readRegressionSpec(reader: RequestReader, source: string | ImpliedColumns): RegressionSpec {
  const summaryTable = reader.take("summaryTable");
  const file = reader.take("file") ?? summaryTable;
  if (file === undefined) throw new InputError(`${reader.getLabel("formula")} needs a table of data. Give a file.`);
  const model =
    summaryTable === undefined ? readModelSpec(reader, source) : readCellModelSpec(reader, source as string);
  const hasTerms = model.formula.terms.length > 0;
  const ratioError = `is in the data's units, but the log-normal model's effects are ratios, for which there is ${reader.getLabel("relevantRatio")}`;
  const summary = readSummarySpec(reader, hasTerms && model.family === "lognormal" ? ratioError : undefined);
  const termsError = "is about the formula's fixed terms, and it has none";
  reader.reject(["columns"], "does not go with a formula, which names its own columns");
  reader.reject(["minus"], "does not go with a formula, where a difference is written I(a - b) ~ …");
  return {
    kind: "regression",
    data: readTableSpec(reader, file),
    model,
    sampling: readSamplingSpec(reader),
    summary: {
      ...summary,
      comparison: {
        by: reader.take("by"),
        baseline: reader.takeIf(hasTerms, "baseline", termsError),
        allPairs: reader.takeIf(hasTerms, "allPairs", termsError),
        predict: reader.take("predict"),
      },
      decision: { ...summary.decision, relevantRatio: reader.takeIf(hasTerms, "relevantRatio", termsError) },
    },
  };
}

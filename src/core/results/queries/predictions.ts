import type { Estimand } from "../../models/estimand";
import { getMeanNoun } from "../../models/regression/marginal-means";
import { formatPercent } from "../../text/numbers";
import { capitalizeText } from "../../text/text";
import type { Analysis } from "../analysis";
import { getRegressionFit } from "../regression/regression-draws";
import { formatEstimateCells, type ResultTable } from "../result-tables";

/** A row for each distinct entry of `predict`: the expected response, and the interval of one new observation. */
export async function getPredictionTable(analysis: Analysis): Promise<ResultTable> {
  const { data, predictions } = getRegressionFit(analysis);
  await analysis.diagnoseAll();
  const interval = `${formatPercent(analysis.summary.level)} interval`;
  const formatNextValue = (nextValue?: Estimand): string[] =>
    nextValue ? formatEstimateCells(analysis, nextValue.name).slice(1) : [];
  return {
    title: "Predictions",
    headings: ["At", capitalizeText(getMeanNoun(data)), interval, ...(data.categories ? [] : ["One new value"])],
    rows: predictions.map(({ setting, mean, nextValue }) => [
      [...setting].map((entry) => entry.join(" = ")).join(", ") || "the average row",
      ...formatEstimateCells(analysis, mean.name),
      ...formatNextValue(nextValue),
    ]),
  };
}

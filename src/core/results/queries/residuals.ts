import { FAMILIES } from "../../families/families";
import { getObservation } from "../../families/family";
import { range } from "../../math/arrays";
import { fitRows } from "../../models/regression/fitted-rows";
import { findOutlierLines, hasNormalResiduals } from "../../models/regression/residual-checks";
import { getPlottedRows } from "../../models/regression/row-sample";
import type { Analysis } from "../analysis";
import { getRegressionFit } from "../regression/regression-draws";

/** Residuals against fitted values, at the posterior mean and with the units' effects. */
export interface ResidualsView {
  /** "data": response minus fitted; "log": the same for logarithms; "pearson": divided by the model's standard deviation. */
  scale: "data" | "log" | "pearson";
  /** Whether `fitted` is the expected 0-based level of a rating. */
  isOrdinal: boolean;
  /** A sample, if `rowCount` is larger. Censored rows have no residual. */
  fitted: number[];
  residuals: number[];
  lines: number[];
  rowCount: number;
  outlierLines: number[];
  /** The index of the response's column among a row's fields. */
  responseField?: number;
}

export function getResidualsView(analysis: Analysis): ResidualsView {
  const fit = getRegressionFit(analysis);
  const { data } = fit;
  const family = FAMILIES[data.model.family];
  const frame = getPlottedRows(data);
  const { design, predictor, familyParameters } = fitRows(fit, frame, analysis.getSampledColumn);
  const rows = range(frame.rowCount).filter((row) => !design.censoring?.[row]);
  const moments = rows.map((row) =>
    family.isDiscrete
      ? family.getDistribution(getObservation(design, row), predictor[row], familyParameters)
      : { mean: predictor[row], variance: 1 },
  );
  return {
    scale: family.isDiscrete ? "pearson" : family.id === "lognormal" ? "log" : "data",
    isOrdinal: data.categories !== undefined,
    fitted: moments.map(({ mean }) => mean),
    residuals: moments.map(({ mean, variance }, i) =>
      variance > 0 ? (design.response[rows[i]] - mean) / Math.sqrt(variance) : 0,
    ),
    lines: rows.map((row) => frame.sourceLines[row]),
    rowCount: data.rowCount,
    outlierLines: hasNormalResiduals(data) ? findOutlierLines(fit, analysis.getSampledColumn) : [],
    responseField: analysis.model?.observations?.table?.columns.at(0)?.field,
  };
}

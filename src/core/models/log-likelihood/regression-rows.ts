import type { DataFrame } from "../../data/data-frame";
import { FAMILIES } from "../../families/families";
import { getObservation } from "../../families/family";
import { addScaled } from "../../math/arrays";
import { listDesignColumns } from "../regression/fitted-rows";
import type { RegressionContext } from "../regression/linear-estimand";
import { readObservations, removeZeroWeightRows } from "../regression/observations";
import { buildDesign, type RegressionData } from "../regression/regression-data";
import { convertToLogLikelihood, type ObservedRows, type RowLikelihood } from "./row-likelihood";

/** `allRows` holds the model's columns, and `field` is the index of the response's. */
export function createRegressionRows(data: RegressionData, allRows: DataFrame, field: number): ObservedRows {
  const frame = removeZeroWeightRows(allRows, data.model);
  const { response, weights, censoring, categories } = readObservations(frame, data.model, data);
  const { toDataScale, isDiscrete } = FAMILIES[data.model.family];
  const numericCategories = categories?.map(Number).filter(Number.isFinite);
  const responses = response.map((value) =>
    numericCategories && numericCategories.length === categories?.length
      ? numericCategories[value]
      : toDataScale(value),
  );
  const fields = new Int32Array(frame.rowCount).fill(field);
  return { frame, identity: { lines: frame.sourceLines, fields, responses, weights, censoring, isDiscrete } };
}

/** A row's likelihood is conditional on the effects of its units. */
export function createRegressionLikelihood(context: RegressionContext, frame: DataFrame): RowLikelihood {
  const family = FAMILIES[context.data.model.family];
  const design = buildDesign(context.data, frame);
  const designColumns = listDesignColumns(context, design);
  const parameterColumns = context.layout.familyParameters.map(({ column }) => column);
  const sigmaCount = design.sigmaGroups?.levels.length;
  return {
    computeLogLikelihood(row, getColumn, output) {
      output.fill(0);
      for (const { values, offset, stride, codes } of designColumns) {
        if (values[row] !== 0) addScaled(output, getColumn(offset + stride * codes[row]), values[row]);
      }
      const observation = getObservation(design, row);
      // Of the sigmas, only the row's is passed on.
      const columns = sigmaCount
        ? [parameterColumns[observation.sigmaIndex], ...parameterColumns.slice(sigmaCount)]
        : parameterColumns;
      convertToLogLikelihood(family, { ...observation, sigmaIndex: 0 }, columns.map(getColumn), output);
    },
  };
}

import type { Column, FactorColumn } from "../../data/data-frame";
import { toFactor } from "../../data/frame-operations";
import { quoteColumnName } from "../../formula/variable";
import { maxBy, sum } from "../../math/arrays";
import { formatInteger } from "../../text/text";
import type { DesignIssue } from "./design-issue";
import { type DesignTable, type OtherColumn, selectFilledRows } from "./design-table";
import { OrthogonalFit } from "./orthogonal-fit";
import { computeBetweenRatio, estimateRandomIntercept, fitWithClusters, getClusterSizes } from "./random-intercept";
import { centerValues, getWorkingModel, rankResiduals, type WorkingModel } from "./working-model";

const MIN_REPEATED_LABELS = 5;
const MIN_WIDTH_RATIO = 1.25;
/** The false-alarm rates that the columns with and without the name of a unit each share. */
const ALARM_RATES = { named: 0.02, unnamed: 0.012 };
const UNIT_NAME_PATTERN =
  /\b(\w*id|subj(ect)?|participant|patient|person|animal|mouse|rat|litter|cage|tank|pair|block|batch|plate|plot|site|cluster|school|class(room)?|family|household|cent(er|re)|clinic|hospital|user|session|run|unit|donor)\b/;

interface Candidate {
  other: OtherColumn;
  table: DesignTable;
  column: Column;
  clusters: FactorColumn;
  isNamed: boolean;
}

function createCandidate(allRows: DesignTable, other: OtherColumn): Candidate | undefined {
  const hasLabels = other.column.type === "factor" || other.column.values.every((value) => !(value % 1));
  const filled = hasLabels ? selectFilledRows(allRows, other) : undefined;
  if (!filled) return undefined;
  const clusters = toFactor(filled.column);
  const counts = new Int32Array(clusters.levels.length);
  for (const code of clusters.codes) counts[code]++;
  if (counts.filter((count) => count > 1).length < MIN_REPEATED_LABELS) return undefined;
  return { other, ...filled, clusters, isNamed: UNIT_NAME_PATTERN.test(other.words) };
}

/** Whole numbers whose effect is a straight line measure something, and label nothing. */
function addTrend(model: WorkingModel, values: Float64Array): WorkingModel {
  const trend = model.transform(centerValues(values));
  const fit = new OrthogonalFit(model.fit);
  fit.addColumn(trend);
  return { ...model, predictors: [...model.predictors, trend], fit };
}

/** The gain in log-likelihood from a random intercept, if it is beyond chance and changes an interval's width. */
function scoreCandidate({ table, column, clusters, isNamed }: Candidate, alarmRate: number): number | undefined {
  const model = getWorkingModel(table);
  if (!(computeBetweenRatio(model, clusters) > 1)) return undefined;
  const { probability, varianceRatio } = estimateRandomIntercept(model, clusters);
  if (!(probability < alarmRate)) return undefined;
  const mayBeCovariate = column.type === "numeric" && !isNamed;
  const ranked = rankResiduals(mayBeCovariate ? addTrend(model, column.values) : model);
  if (!(estimateRandomIntercept(ranked, clusters).probability < alarmRate)) return undefined;

  const mixed = fitWithClusters(model, clusters, varianceRatio);
  const squaresRatio = mixed.residualSumOfSquares / model.fit.residualSumOfSquares;
  const changesWidth = model.contrasts.some((contrast) => {
    const errorRatio = mixed.estimateContrast(contrast).unitError / model.fit.estimateContrast(contrast).unitError;
    return Math.abs(Math.log(errorRatio * Math.sqrt(squaresRatio))) >= Math.log(MIN_WIDTH_RATIO);
  });
  const logDeterminant = sum(getClusterSizes(model, clusters).map((size) => Math.log1p(size * varianceRatio)));
  return changesWidth ? (-model.observationCount * Math.log(squaresRatio) - logDeterminant) / 2 : undefined;
}

/** A column of repeated labels that explains the residuals, such as litters or the subjects of a paired design. */
export function detectClusteredRows(table: DesignTable): DesignIssue | undefined {
  const candidates = table.others.flatMap((other) => createCandidate(table, other) ?? []);
  const found = candidates.flatMap((candidate) => {
    const peerCount = candidates.filter(({ isNamed }) => isNamed === candidate.isNamed).length;
    const score = scoreCandidate(candidate, ALARM_RATES[candidate.isNamed ? "named" : "unnamed"] / peerCount);
    return score === undefined ? [] : [{ ...candidate, score }];
  });
  if (found.length === 0) return undefined;
  const { other, clusters } = maxBy(found, ({ score }) => score);
  return {
    code: "clustered-rows",
    column: other.name,
    evidence: `Rows with the same ${other.title} (${formatInteger(clusters.levels.length)} labels) are alike, but the model takes them to be independent.`,
    alternatives: [
      {
        label: `Allow for ${other.title}`,
        condition: `allowing for ${other.title}`,
        change: { formula: `${table.model.formula.source.trim()} + (1 | ${quoteColumnName(other.name)})` },
      },
    ],
  };
}

import type { Analysis } from "../analysis";
import { assessRobustness } from "../robustness";
import { compareChainWithOthers, getChainFigures, getDrawsPage } from "./chain";
import { getCoefficientForest, getUnitEffectsView } from "./coefficients";
import {
  getEnergyHistograms,
  getEssGrowth,
  getForestPage,
  getRankHistograms,
  getRunningMeans,
  getClassicTestTable,
} from "./diagnostics";
import { getFitView, getBayesFactorView } from "./fit";
import { getGroupData } from "./group-data";
import { getFittedDataView } from "./fitted-data";
import { getFormulaView } from "./formula";
import { getJointView, computeConditionalMixture } from "./joint";
import { getQuantityListing } from "./listing";
import { getLooView } from "./loo";
import { getAnalysisMetadata } from "./metadata";
import { getSelectedPairs, searchQuantityNames } from "./names";
import { getOverview } from "./overview";
import { getCalibration, getResponseFrequencies } from "./predicted-shares";
import { getPredictionTable } from "./predictions";
import { getAutocorrelation, getDecisionView, getQuantityFigures, getMarginalView, getTrace } from "./quantity";
import { getResidualsView } from "./residuals";
import { getSurvivalCurves } from "./survival-curves";
import { getMethodsView, getSensitivityTable, getStepsView } from "./teaching";

/** All that a view can ask of an analysis. A worker answers for a large run, and the page itself for a small one. */
const QUERIES = {
  outline: getAnalysisMetadata,
  overview: getOverview,
  design: (analysis: Analysis) => analysis.checkDesign(),
  listing: getQuantityListing,
  has: (analysis: Analysis, { name }: { name: string }) => analysis.find(name) !== undefined,
  figures: getQuantityFigures,
  trace: getTrace,
  marginal: getMarginalView,
  autocorrelation: getAutocorrelation,
  decision: getDecisionView,
  chainFigures: getChainFigures,
  chainAgainstOthers: compareChainWithOthers,
  drawsPage: getDrawsPage,
  ranks: getRankHistograms,
  runningMeans: getRunningMeans,
  essGrowth: getEssGrowth,
  pairs: getSelectedPairs,
  names: searchQuantityNames,
  groupData: getGroupData,
  energy: getEnergyHistograms,
  forest: getForestPage,
  tests: getClassicTestTable,
  joint: getJointView,
  mixtureOfConditionals: computeConditionalMixture,
  methods: getMethodsView,
  sensitivity: getSensitivityTable,
  steps: getStepsView,
  fit: getFitView,
  formula: getFormulaView,
  fittedData: getFittedDataView,
  coefficients: getCoefficientForest,
  unitEffects: getUnitEffectsView,
  predictions: getPredictionTable,
  pairedData: ({ model }: Analysis) => model?.groups?.data.pairs,
  residuals: getResidualsView,
  survivalCurves: getSurvivalCurves,
  calibration: getCalibration,
  responseFrequencies: getResponseFrequencies,
  robustness: assessRobustness,
  loo: getLooView,
  submodels: getBayesFactorView,
};

export type QueryName = keyof typeof QUERIES;
export type QueryParams<Name extends QueryName> =
  Parameters<(typeof QUERIES)[Name]> extends [Analysis, ...infer Rest] ? Rest : never;
export type QueryResult<Name extends QueryName> = Awaited<ReturnType<(typeof QUERIES)[Name]>>;
export type QueryFunction = <Name extends QueryName>(
  name: Name,
  ...question: QueryParams<Name>
) => Promise<QueryResult<Name>>;

export async function executeQuery(analysis: Analysis, name: QueryName, question: unknown): Promise<unknown> {
  return QUERIES[name](analysis, question as never);
}

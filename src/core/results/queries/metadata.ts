import { FAMILIES } from "../../families/families";
import { getVariableName } from "../../draws/draws";
import { listLogLikelihood } from "../../draws/variables";
import type { ReadDiagnostics } from "../../io/csv/read-table";
import { getColumnReference, getColumnTitle } from "../../io/csv/structure/columns";
import { stripLayoutCells } from "../../io/csv/structure/layout";
import type { Statistics } from "../../data/statistics";
import type { FittedModel } from "../../models/fitted-model";
import { canCrossValidate } from "../../spec/read-common-spec";
import type { ModelId } from "../../spec/request";
import type { Analysis } from "../analysis";
import { getFocusQuantities } from "../answer";
import { describeAnalysis, type Description } from "../description";

/** Few enough quantities to show each one's charts at once. */
const MAX_FEATURED = 6;

/** What the fitted model can do. The views choose their tabs and forms by this. */
export type Capabilities = ReturnType<typeof getCapabilities>;

export interface DataMetadata {
  model?: ModelId;
  /** On the scale on which the prior is stated. `field` is the column's index among a row's fields. */
  groups: (Statistics & { label: string; field?: number })[];
  /** The compared groups or cells, the baseline first. */
  comparedLabels: string[];
  isLogScale: boolean;
  /** The array that locates each group, and those that compare the groups, the answer's first. */
  headline?: string;
  comparisons: string[];
  hasValues: boolean;
  table?: ReadDiagnostics;
  columns: { reference: string; title: string; numeric: boolean }[];
}

/** What is known of an analysis before any quantity is diagnosed. */
export interface AnalysisMetadata {
  title: string;
  description: Description;
  /** Whether we drew the chains, rather than read them. */
  sampled: boolean;
  markov: boolean;
  hasEnergy: boolean;
  capabilities: Capabilities;
  chains: { rows: number; burnIn: number; included: boolean; file?: string }[];
  quantityCount: number;
  /** The quantities whose charts are shown first, and the one that the answer is about. */
  featured: string[];
  focus: string;
  /** Names that several quantities share, such as theta. */
  arrays: string[];
  data?: DataMetadata;
}

function getCapabilities({ model, request, draws }: Analysis) {
  const { normal, groups, grid, regression } = model ?? {};
  const family = regression && FAMILIES[regression.data.model.family];
  return {
    exactMarginals: model?.estimands.some(({ exact }) => exact) ?? false,
    priorChoice: normal !== undefined,
    methodChoice: normal !== undefined,
    conditionalMixture: normal !== undefined,
    gibbsSteps: normal?.settings.method === "gibbs" && request.thin === 1,
    joint: (normal ?? grid) !== undefined,
    bayesFactor:
      model?.hasBayesFactor === true &&
      groups !== undefined &&
      groups.statistics.length <= 2 &&
      groups.statistics.some(({ sumSquaredDeviations }) => sumSquaredDeviations > 0),
    fit: groups?.data.groups.every(({ sample, denominator }) => sample && !denominator) ?? false,
    pairedData: groups?.data.pairs !== undefined,
    formula: regression !== undefined,
    unitEffects: (regression?.data.randomTerms.length ?? 0) > 0,
    survivalCurves: (regression?.data.censoredCount ?? 0) > 0,
    calibration: family?.link === "logit",
    responseFrequencies: family?.isDiscrete === true && family.link !== "logit",
    loo: model ? canCrossValidate(request) : draws.format === "InferenceData" || listLogLikelihood(draws).length > 0,
    robustness: model?.fitNormalAlternative !== undefined,
  };
}

function listFeaturedNames(analysis: Analysis): string[] {
  const { reported, model } = analysis;
  const derived = reported.filter(({ role }) => role === "derived").slice(-2);
  const headline = model?.groups ? analysis.listByKind(model.groups.headlineKind) : [];
  const others = reported.length <= MAX_FEATURED ? reported : [...(headline.length <= 2 ? headline : []), ...derived];
  return [...new Set([...getFocusQuantities(analysis).slice(0, 2), ...others].map(({ name }) => name))];
}

function listArrayNames({ reported }: Analysis): string[] {
  const sizes = new Map<string | undefined, number>();
  for (const name of reported.map(getVariableName)) sizes.set(name, (sizes.get(name) ?? 0) + 1);
  return [...sizes].flatMap(([name, size]) => (name !== undefined && size > 1 ? [name] : []));
}

function listComparisonKinds({ groups, regression, focus }: FittedModel): string[] {
  const comparisons = Object.values(regression?.marginalMeans?.comparisons[0] ?? {});
  const kinds = comparisons.flatMap((estimand) => estimand?.kind ?? []);
  return groups?.comparisonKinds ?? (kinds.length > 0 ? [...new Set([focus[0].kind, ...kinds])] : []);
}

function getDataMetadata(model: FittedModel): DataMetadata | undefined {
  const { id, groups, groupLocations, observations } = model;
  if (!observations) return undefined;
  const { table } = observations;
  return {
    model: id,
    groups: groups?.data.groups.map(({ label, field }, index) => ({ label, field, ...groups.statistics[index] })) ?? [],
    comparedLabels: groupLocations?.map(({ label }) => label) ?? [],
    isLogScale: id === "lognormal",
    headline: groups?.headlineKind ?? groupLocations?.[0].estimand.kind,
    comparisons: listComparisonKinds(model),
    hasValues: !groups || groups.data.groups[0].sample !== undefined,
    table: table && { ...table, layout: stripLayoutCells(table.layout) },
    columns:
      table?.layout.columns.map((column) => ({
        reference: getColumnReference(table.layout, column),
        title: getColumnTitle(column),
        numeric: column.numeric,
      })) ?? [],
  };
}

export function getAnalysisMetadata(analysis: Analysis): AnalysisMetadata {
  const { run, draws, cut, model, reported, summary } = analysis;
  const featured = listFeaturedNames(analysis);
  return {
    title: run.title,
    description: describeAnalysis(analysis),
    sampled: model !== undefined,
    markov: model?.isMarkov ?? true,
    hasEnergy: draws.hamiltonian?.energy !== undefined,
    capabilities: getCapabilities(analysis),
    chains: draws.chains.map(({ rows, burnIn, file }, index) => {
      const selected = cut.find((chain) => chain.index === index);
      return { rows, burnIn: selected?.burnIn ?? summary.burnIn ?? burnIn, included: selected !== undefined, file };
    }),
    quantityCount: reported.length,
    featured,
    focus: featured[0] ?? (reported.find(({ name }) => name !== "lp__") ?? draws.quantities[0]).name,
    arrays: listArrayNames(analysis),
    data: model && getDataMetadata(model),
  };
}

import { InputError } from "../../errors";
import { range, sum } from "../../math/arrays";
import { DEFAULT_NORMAL_SETTINGS, type NormalSettings } from "../../spec/analysis-spec";
import { findNameIndex, formatList, quoteText } from "../../text/text";
import { checkDependence, checkModelFit } from "../checks/findings";
import { listPairs } from "../group-pairs";
import { createGroupLikelihood } from "../log-likelihood/group-rows";
import { compareGroups, type GroupEstimands } from "./comparisons";
import { logTransformGroup } from "../conjugate/lognormal";
import { METHODS } from "../conjugate/methods/methods";
import { poolStatistics, weightStatistics } from "../../data/statistics";
import type { Data, Group } from "./group-data";
import type { DrawsGetter, Estimand } from "../estimand";
import type { FittedModel, Model } from "../fitted-model";
import type { GroupPosterior, Parameter } from "./group-model";
import { MODELS } from "./group-models";
import { type PreparedGroups, prepareValidatedGroups } from "./prepare-groups";

/** Rough speeds on one thread. */
const DRAWS_PER_MS = 30_000;
const LIKELIHOOD_TERMS_PER_MS = 300_000;

/** The indices up to `length`, with `first` moved to the front. */
function listIndicesFrom(first: number, length: number): number[] {
  return [first, ...range(length).filter((index) => index !== first)];
}

/** Another group must not take the place of a baseline that was left out: that would answer another question. */
function findBaselineIndex({ data, excludedGroups, firstLabel }: PreparedGroups, baseline = firstLabel): number {
  if (baseline === "") return 0;
  const labels = [...data.groups, ...excludedGroups].map(({ label }) => label);
  const index = findNameIndex(labels, baseline);
  if (index < 0) {
    const groupList = formatList(labels.map(quoteText), 20);
    throw new InputError(`There is no group ${quoteText(baseline)} to be the baseline. The groups are ${groupList}.`);
  }
  if (index < data.groups.length) return index;
  const choices = labels
    .slice(0, Math.min(3, data.groups.length))
    .map((label) => ({ label: `Compare with ${label}`, change: { baseline: label } }));
  const { error } = excludedGroups[index - data.groups.length];
  throw new InputError(`The baseline cannot be analysed. ${error} Or choose another baseline.`, choices);
}

function createEstimand(
  { subject, grouped, groups }: Data,
  parameter: Parameter,
  source: number,
  group?: number,
): Estimand {
  const label = grouped && group !== undefined ? groups[group].label : undefined;
  const suffix = label === undefined ? "" : `[${label}]`;
  return {
    ...parameter,
    kind: parameter.name,
    name: parameter.name + suffix,
    symbol: parameter.symbol + suffix,
    subject: `the ${parameter.meaning} of ${subject}${label ? ` in ${label}` : ""}`,
    source,
    group,
  };
}

/** `positions[i]` is the position in `posterior` of the group that `data` has at index `i`. */
function listParameters(
  data: Data,
  { groups, shared }: GroupPosterior,
  positions: number[],
): { byGroup: GroupEstimands[]; estimands: Estimand[] } {
  const width = groups[0].length;
  const byGroup = positions.map((position, group) =>
    groups[position].map((parameter, index) => createEstimand(data, parameter, position * width + index, group)),
  );
  const sharedEstimands = shared.map((parameter, index) =>
    createEstimand(data, parameter, groups.length * width + index),
  );
  return {
    byGroup: byGroup.map((estimands) => Object.fromEntries(estimands.map((estimand) => [estimand.kind, estimand]))),
    estimands: [...byGroup.flat(), ...sharedEstimands],
  };
}

function computeOverallRate(groups: Group[]): number {
  return (
    sum(groups.map(({ mean, denominator = 0 }) => mean * denominator)) /
    sum(groups.map(({ denominator = 0 }) => denominator))
  );
}

/** The same groups, in the same order, under another model or prior. */
function refitGroups(data: Data, settings: NormalSettings): FittedModel {
  return buildGroupModel(prepareValidatedGroups(data, settings)).fit({});
}

function describeIndependence(data: Data, estimands: GroupEstimands): string {
  const { groups } = data;
  const baseline = listBenchmarkPairs(data) ? "the same benchmark in the other file" : groups[0].label;
  const rows = groups.some(({ weight }) => weight)
    ? "Correlated rows were counted as fewer independent ones"
    : "Observations were taken to be independent";
  if (groups.length === 1) return rows;
  return `${rows}. Each group had its own ${estimands.sigma ? "location and variance" : "parameter"}, and was compared with ${baseline}`;
}

/** Two files of benchmark results are compared benchmark by benchmark. */
function listBenchmarkPairs({ groups, table }: Data): [group: number, baseline: number][] | undefined {
  const origin = table?.layout.hints.origin;
  if (origin?.kind !== "benchmark" || !origin.pairs || origin.pairs.length === 1) return undefined;
  const findIndex = (label: string): number => groups.findIndex((group) => group.label === label);
  return origin.pairs
    .map(({ before, after }): [number, number] => [findIndex(after), findIndex(before)])
    .filter((indices) => !indices.includes(-1));
}

/** `data.groups` start with the baseline. */
function fitGroups(
  data: Data,
  settings: NormalSettings,
  posterior: GroupPosterior,
  positions: number[],
  allPairs: boolean,
): FittedModel {
  const model = MODELS[data.model];
  const { groups, grouped, table, truth } = data;
  const { byGroup, estimands } = listParameters(data, posterior, positions);
  const comparisons = (listBenchmarkPairs(data) ?? listPairs(groups.length, allPairs)).flatMap(([group, base]) =>
    compareGroups(model, data, byGroup, group, base),
  );
  const focusKind = groups.length === 1 ? model.headline : model.logarithmic ? "ratio" : "diff";
  if (groups.length === 1) byGroup[0][focusKind].takesThreshold = true;
  const allEstimands = [...estimands, ...comparisons];
  const bindGroup =
    (getDraws: DrawsGetter, group: number): DrawsGetter =>
    (kind) =>
      getDraws(byGroup[group][kind]?.name ?? kind);
  const { normal } = posterior;

  return {
    id: data.model,
    description: {
      model: `${model.label} model`,
      prior: normal && `${settings.prior.kind} prior`,
      method: normal && METHODS[settings.method].label,
      assumptions: `the ${model.label} model, under ${model.describePrior(settings)}. ${describeIndependence(data, byGroup[0])}`,
      sampler: model.describeSampler(settings),
    },
    isMarkov: posterior.markov,
    estimands: allEstimands,
    focus: allEstimands.filter(({ kind }) => kind === focusKind),
    groupLocations:
      groups.length > 1
        ? groups.map(({ label, n, denominator = n }, index) => ({
            label,
            n: model.location === "p" ? denominator : n,
            estimand: byGroup[index][model.headline],
          }))
        : undefined,
    check: (getDraws) => [checkModelFit(data, (group) => bindGroup(getDraws, group)), checkDependence(data)],
    observations: {
      ...poolStatistics(groups),
      ...(groups[0].denominator && { mean: computeOverallRate(groups) }),
      areRows:
        table !== undefined &&
        (table.columns.length === 1 || groups[0].denominator !== undefined) &&
        groups[0].sample !== undefined &&
        sum(groups.map(({ n }) => n)) <= table.takenRows,
      groups: grouped ? groups : undefined,
      table,
      truth,
    },
    groups: {
      data,
      headlineKind: model.headline,
      comparisonKinds: comparisons.length > 0 ? [...new Set([focusKind, ...comparisons.map(({ kind }) => kind)])] : [],
      statistics: groups.map((group) =>
        weightStatistics(model.logarithmic ? logTransformGroup(group) : group, group.weight),
      ),
      isLogScale: model.logarithmic ?? false,
      getPredictive: (group, getDraws) =>
        model.getPredictive(groups[group], posterior.groups[positions[group]], bindGroup(getDraws, group)),
    },
    normal: normal && {
      settings,
      posteriors: positions.map((position) => normal[position]),
      refitWithPrior(prior) {
        const [pair, changed] = [groups.slice(0, 2), { ...settings, prior }];
        const isImproper = pair.some((group) => model.validateGroup(group, changed));
        return isImproper ? undefined : refitGroups({ ...data, groups: pair }, changed);
      },
    },
    hasBayesFactor: model.hasBayesFactor,
    fitNormalAlternative: model.isRobust
      ? () => refitGroups({ ...data, model: "normal" }, DEFAULT_NORMAL_SETTINGS)
      : undefined,
  };
}

/** Independent groups, each with its own parameters, compared with a baseline. */
export function buildGroupModel(prepared: PreparedGroups): Model {
  const { data, settings, firstGroup } = prepared;
  const model = MODELS[data.model];
  const orderGroups = (indices: number[]): Data => ({ ...data, groups: indices.map((index) => data.groups[index]) });
  const labels = data.groups.map(({ label }) => label);
  const samplingOrder = listIndicesFrom(Math.max(0, findNameIndex(labels, firstGroup)), labels.length);
  const sampledData = orderGroups(samplingOrder);
  const posterior = model.fit(sampledData.groups, settings);
  const columns = listParameters(sampledData, posterior, range(labels.length)).estimands;
  const termCount = model.needs.retainValues ? sum(data.groups.map(({ n }) => n)) : 0;
  return {
    sampler: {
      columns,
      isMarkov: posterior.markov,
      stepMilliseconds: columns.length / DRAWS_PER_MS + termCount / LIKELIHOOD_TERMS_PER_MS,
      hasClosedFormSteps: posterior.normal !== undefined,
      createStep: posterior.sampler,
    },
    createRowLikelihood: (frame) => createGroupLikelihood(sampledData, columns, frame),
    fit({ baseline, allPairs = false }) {
      const order = listIndicesFrom(findBaselineIndex(prepared, baseline), labels.length);
      const positions = order.map((index) => samplingOrder.indexOf(index));
      return fitGroups(orderGroups(order), settings, posterior, positions, allPairs);
    },
  };
}

import { InputError } from "../../errors";
import type { Finding } from "../../finding";
import { LIMITS } from "../../limits";
import { isRoundingError } from "../../math/rounding";
import {
  DEFAULT_NORMAL_SETTINGS,
  type GroupModelSpec,
  type LikelihoodSpec,
  type NormalSettings,
} from "../../spec/analysis-spec";
import { formatInteger, formatList, quoteText } from "../../text/text";
import { detectGroupDependence } from "../checks/findings";
import type { Data, Group } from "./group-data";
import { MODELS } from "./group-models";

/** Grouped observations before model selection and validation. */
export type RawData = Omit<Data, "model">;

/** Plain data, from which any thread can build the model. */
export interface PreparedGroups {
  kind: "groups";
  /** The groups that the model can analyse, in the order of the data. */
  data: Data;
  settings: NormalSettings;
  firstGroup: string;
  /** The default baseline, which may be among `excludedGroups`. */
  firstLabel: string;
  excludedGroups: { label: string; error: string }[];
  /** Whether every value, in excluded groups too, is 0 or 1. */
  isBinary: boolean;
}

/** A column of zeros and ones is a proportion, unless the request says otherwise. */
export function resolveLikelihood(likelihood: LikelihoodSpec | undefined, isBinary: boolean): LikelihoodSpec {
  return likelihood ?? (isBinary ? { family: "bernoulli" } : { family: "normal", settings: DEFAULT_NORMAL_SETTINGS });
}

/** The range of the values or, for summary statistics, their sd. */
function getSpread({ sample, sumSquaredDeviations, n }: Group): number {
  return sample ? sample.tally.highest[0].value - sample.tally.lowest[0].value : Math.sqrt(sumSquaredDeviations / n);
}

/** The variance is a parameter, so the square of the data's spread, and the square of that, must fit in a double. */
function validateScale(group: Group): void {
  const spread = getSpread(group);
  if (spread === 0 ? Math.abs(group.mean) < 1e140 : spread > 1e-140 && spread < 1e140) return;
  throw new InputError(
    `The values are too ${spread < 1 && spread > 0 ? "small" : "large"} for their variance to be computed: the limits are 1e-140 and 1e140. Change their units.`,
  );
}

/** Values that differ only in their last bits are equal. A difference inherits the rounding of its operands. */
function removeRoundingSpread(group: Group, operandMagnitude: number = 0): Group {
  const { sample, mean, sumSquaredDeviations } = group;
  if (sumSquaredDeviations === 0 || !isRoundingError(getSpread(group), Math.max(Math.abs(mean), operandMagnitude))) {
    return group;
  }
  const constant = { sumSquaredDeviations: 0, cubes: 0, fourths: 0, rises: false, falls: false };
  return {
    ...group,
    sumSquaredDeviations: 0,
    sample: sample && {
      ...sample,
      tally: { ...sample.tally, ...constant },
      logs: sample.logs && { ...sample.logs, ...constant },
    },
  };
}

function discountDependentRows(group: Group, groupCount: number): Group {
  const dependence = detectGroupDependence(group, groupCount);
  return dependence ? { ...group, weight: Math.max(1 / dependence.factor ** 2, 4 / group.n) } : group;
}

/** Chooses the model, and excludes the groups that it cannot analyse. */
export function prepareGroups(raw: RawData, spec: GroupModelSpec): PreparedGroups {
  const groupCount = raw.groups.length;
  if (groupCount > LIMITS.groups) {
    throw new InputError(
      `There are ${formatInteger(groupCount)} groups, and the limit is ${LIMITS.groups}. Give fewer.`,
    );
  }
  raw.groups.forEach(validateScale);
  const isBinary = raw.groups.every(({ sample }) => sample?.tally.binary);
  const { family, settings = DEFAULT_NORMAL_SETTINGS } = resolveLikelihood(spec.likelihood, isBinary);

  const groups: Group[] = [];
  const excludedGroups: PreparedGroups["excludedGroups"] = [];
  for (const rawGroup of raw.groups) {
    const cleaned = removeRoundingSpread(rawGroup, raw.table?.operandMagnitude);
    const group = spec.allowDependence ? discountDependentRows(cleaned, groupCount) : cleaned;
    const { label } = group;
    const error = MODELS[family].validateGroup(group, settings);
    const subject = raw.grouped ? `Group ${quoteText(label)}` : quoteText(raw.subject);
    if (error) excludedGroups.push({ label, error: `${subject} ${error}` });
    else groups.push(group);
  }
  if (groups.length === 0) throw new InputError(excludedGroups[0].error);
  if (groups.length === 1 && groupCount > 1) {
    throw new InputError(`No group is left to compare with ${quoteText(groups[0].label)}. ${excludedGroups[0].error}`);
  }
  const [{ label: firstLabel }] = raw.groups;
  const data = { ...raw, model: family, groups };
  return { kind: "groups", data, settings, firstGroup: spec.firstGroup, firstLabel, excludedGroups, isBinary };
}

/** For groups that have passed `prepareGroups`. They are sampled in their order, and the first is the baseline. */
export function prepareValidatedGroups(data: Data, settings: NormalSettings): PreparedGroups {
  return { kind: "groups", data, settings, firstGroup: "", firstLabel: "", excludedGroups: [], isBinary: false };
}

export function createExcludedGroupsFinding({ excludedGroups }: PreparedGroups): Finding | undefined {
  if (excludedGroups.length === 0) return undefined;
  const labels = formatList(excludedGroups.map(({ label }) => label));
  return { code: "group-left-out", severity: "warning", message: `Left out: ${labels}. ${excludedGroups[0].error}` };
}

export function formatGroupsTitle({ subject, grouped, groups, table }: RawData): string {
  if (table?.by.length) return `${subject} by ${table.by.join(" and ")}`;
  return grouped
    ? formatList(
        groups.map(({ label }) => label),
        3,
      )
    : subject;
}

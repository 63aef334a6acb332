import type { Finding } from "../../finding";
import { maxBy } from "../../math/arrays";
import { capitalizeText, formatInteger, formatList } from "../../text/text";
import type { Data, Group } from "../groups/group-data";
import type { DrawsGetter } from "../estimand";
import { MODELS } from "../groups/group-models";
import { type Dependence, detectDependence } from "./dependence";
import { chooseGroupRemedy } from "./group-remedy";
import { keepBaseline } from "./keep-baseline";

/** The false-alarm rates that the two checks may spend, over all groups. Together they stay well under 1%. */
export const ALARMS = { fit: 0.0045, dependence: 0.002 };

/** The dependence among a group's rows, on the scale on which its model works. */
export function detectGroupDependence({ sample }: Group, groupCount: number): Dependence | undefined {
  return sample && detectDependence(sample, ALARMS.dependence / groupCount);
}

/** "The values of weight in A". A subject such as "the selected numbers" already names values. */
function describeValues({ subject, grouped }: Data, { label }: Group): string {
  const values = subject.startsWith("the ") ? subject : `the values of ${subject}`;
  return grouped ? `${values} in ${label}` : values;
}

const formatLabels = (found: { group: Group }[]): string => formatList(found.map(({ group }) => group.label));

export function checkModelFit(data: Data, getGroupDraws: (group: number) => DrawsGetter): Finding | undefined {
  const model = MODELS[data.model];
  const alarmRate = ALARMS.fit / data.groups.length;
  const failures = data.groups.flatMap((group, index) => {
    const failure = model.checkFit(group, alarmRate, getGroupDraws(index));
    return failure ? [{ group, ...failure }] : [];
  });
  if (failures.length === 0) return undefined;
  const [{ group, problem, consequence }] = failures;
  const failure = failures.find(({ kind }) => kind !== undefined) ?? failures[0];
  const remedy = chooseGroupRemedy(data, failure, alarmRate);
  const sentences = [
    `The ${model.label} model fits poorly. ${capitalizeText(describeValues(data, group))} ${problem}.`,
    consequence,
    failures.length > 1 && `It also fails for ${formatLabels(failures.slice(1))}.`,
    remedy?.reason,
  ];
  return {
    code: "poor-fit",
    severity: "warning",
    message: sentences.filter(Boolean).join(" "),
    remedy: remedy && { label: remedy.label, change: keepBaseline(data, { ...remedy.change, prior: undefined }) },
  };
}

export function checkDependence(data: Data): Finding | undefined {
  const dependent = data.groups.flatMap((group) => {
    const dependence = detectGroupDependence(group, data.groups.length);
    return dependence ? [{ group, ...dependence }] : [];
  });
  if (dependent.length === 0) return undefined;
  const { group, correlation, factor } = maxBy(dependent, (found) => found.factor);
  const rest = dependent.filter((found) => found.group !== group);
  const others = rest.length > 0 ? ` The same holds for ${formatLabels(rest)}.` : "";
  const fact = `Among ${describeValues(data, group)}, neighbouring rows are correlated (${correlation.toFixed(2)})`;
  const code = "serial-dependence";
  if (group.weight !== undefined) {
    const message = `${fact}, so the ${formatInteger(group.n)} rows are counted as about ${formatInteger(group.n * group.weight)} independent ones. This allows for runs of similar rows, not for a trend.`;
    return { code, severity: "info", message };
  }
  return {
    code,
    severity: "warning",
    message: `${fact}, so they say less than independent rows would: the interval is about ${factor.toFixed(1)} times too narrow.${others} Look for drift, or for batches to group by.`,
    remedy: { label: "Widen the interval to allow for it", change: { allowDependence: true } },
  };
}

import type { Interval } from "../../math/order-statistics";
import { InputError } from "../../errors";
import type { Analysis } from "../analysis";
import { getEstimate } from "../quantity-report";
import { thinValues } from "./plot-data";

const MAX_VALUES_PER_GROUP = 150;

export interface GroupData {
  subject: string;
  /** What is estimated for each group, such as "mean". */
  meaning: string;
  /** `values` is an even subsample. It is empty for summary statistics and for 0/1 data. */
  groups: { label: string; values: number[]; median: number; eti: Interval }[];
}

/** The first `count` groups' values, each with the estimate of its location. */
export function getGroupData(analysis: Analysis, { count }: { count: number }): GroupData {
  if (!analysis.model?.groups) throw new InputError("This analysis has no groups.");
  const {
    data: { subject, groups },
    headlineKind,
  } = analysis.model.groups;
  const locations = analysis.listByKind(headlineKind).slice(0, count);
  const isBinary = groups.every(({ sample }) => sample?.tally.binary);
  return {
    subject,
    meaning: analysis.getEstimand(locations[0])?.meaning ?? "location",
    groups: locations.map((quantity, index) => {
      const { label, sample } = groups[index];
      const { median, eti } = getEstimate(analysis, quantity);
      return {
        label,
        values: sample && !isBinary ? [...thinValues(sample.values, MAX_VALUES_PER_GROUP)] : [],
        median,
        eti,
      };
    }),
  };
}

import type { GroupModelId } from "../../spec/request";
import type { ReadDiagnostics } from "../../io/csv/read-table";
import type { Statistics } from "../../data/statistics";
import type { GroupObservations } from "../../data/group-observations";

export interface Group extends Statistics {
  /** Empty if the data are one unnamed group. */
  label: string;
  /** The index of its column among a row's fields, if it was read from a table. */
  field?: number;
  /** Absent if only summary statistics were given. */
  sample?: GroupObservations;
  /** The total of the rows' trials or exposures. `mean` is then the total response divided by it. */
  denominator?: number;
  /** The sum of the reciprocals of the rows' trials or exposures. */
  inverseDenominator?: number;
  /** How much each row counts, if the user allows for dependence between rows. */
  weight?: number;
}

/** The two columns of a difference, the subtracted one first. */
export interface PairedValues {
  labels: [string, string];
  values: [number[], number[]];
}

/** What a model is fitted to. */
export interface Data {
  model: GroupModelId;
  /** What was measured, as sentences name it: "Speed", "drug2 − drug1". */
  subject: string;
  groups: Group[];
  /** Whether quantities carry their group's label. */
  grouped: boolean;
  table?: ReadDiagnostics;
  pairs?: PairedValues;
  /** The values that simulated data were made from, by quantity. */
  truth?: Record<string, number>;
}

/** The total response, and the total of the trials or exposures, as far as the rows are independent. */
export function getTotals({ n, mean, denominator = n, weight }: Group): [response: number, denominator: number] {
  return weight ? [denominator * weight * mean, denominator * weight] : [Math.round(denominator * mean), denominator];
}

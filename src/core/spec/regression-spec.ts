import type { FamilyId } from "../families/family";
import type { Formula } from "../formula/formula";

/** The columns of a request that has no formula, from which one is made. */
export interface ImpliedColumns {
  response?: string;
  by: string[];
}

/** A formula model. All but `formula` and `family` are columns, labels or expressions, as the request gives them. */
export interface RegressionModelSpec {
  formula: Formula;
  implied?: ImpliedColumns;
  /** If absent, the data decide between Bernoulli and normal. */
  family?: FamilyId;
  success?: string;
  trials?: string;
  exposure?: string;
  weights?: string;
  leftCensored?: string;
  rightCensored?: string;
  levels?: string[];
  sigmaBy?: string;
  /** Whether each row of the table is a cell's n, mean and sd. */
  hasCellSummaries?: boolean;
}

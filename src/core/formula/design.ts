/** The numeric form of a formula model: y = Xb + Zu + e. Plain data, so that it can be sent to threads. */

export interface DesignBlock {
  /** "Intercept", "x", "g=level", "x:g=level". */
  columnNames: string[];
  /** Column-major, `rowCount` values for each column, neither centered nor scaled. */
  values: Float64Array;
  /** Whether column 0 is the intercept. */
  hasIntercept: boolean;
}

export interface RandomTerm extends DesignBlock {
  groupName: string;
  levels: string[];
  /** Each row's index into `levels`. */
  codes: Int32Array;
  isCorrelated: boolean;
}

export interface Design {
  rowCount: number;
  /** As recorded, but the logarithm for the log-normal family and the 0-based category for the ordinal family. */
  response: Float64Array;
  fixed: DesignBlock;
  randomTerms: RandomTerm[];
  /** Frequencies: a row with weight w stands for w identical rows. */
  weights?: Float64Array;
  trials?: Float64Array;
  exposure?: Float64Array;
  /** For each row: -1 if the response is an upper bound, 1 if it is a lower bound, otherwise 0. */
  censoring?: Int8Array;
  sigmaGroups?: { levels: string[]; codes: Int32Array };
  /** The labels of an ordinal response, in order. */
  categories?: string[];
}

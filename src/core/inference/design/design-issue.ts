import type { RequestChange } from "../../spec/request-change";

/** A model that allows for a column. */
export interface Alternative {
  /** The remedy's button. */
  label: string;
  /** Opens a sentence about its answer: "adjusted for wt". */
  condition: string;
  change: RequestChange;
  /** Whether the data or the column's name speak against it. It is offered, but does not decide the severity. */
  isUnlikely?: boolean;
  /** Whether it compares the groups of another column, and so answers another question. */
  changesGroups?: boolean;
}

/** Evidence in another column that the question was put wrongly. Labels of that column stand in quotation marks. */
export interface DesignIssue {
  code: "clustered-rows" | "denominator-column" | "frequency-column" | "censoring-column" | "confounder";
  /** The column, as a request refers to it. */
  column: string;
  evidence: string;
  advice?: string;
  /** The likeliest first. */
  alternatives: Alternative[];
  /** Whether the alternatives estimate another quantity, to which a threshold does not carry over. */
  changesUnits?: boolean;
}

import type { VariableLevels } from "../../formula/coding";
import type { Estimand } from "../estimand";
import type { RegressionContext } from "./linear-estimand";
import type { MarginalMeans } from "./marginal-means";
import type { Prediction } from "./predictions";
import type { Cell } from "./reference-grid";
import type { Slopes } from "./slopes";
import type { VarianceShares } from "./variance-shares";

/** The parts of a formula model that its sentences and plots are made of. */
export interface RegressionFit extends RegressionContext {
  /** With the requested baseline first. */
  levels: VariableLevels;
  /** The variables that are compared, and their combinations. Without any, a numeric variable may be the focus. */
  factors: number[];
  cells: Cell[];
  marginalMeans?: MarginalMeans;
  slopes: Slopes[];
  coefficients: Estimand[];
  shares: VarianceShares;
  predictions: Prediction[];
}

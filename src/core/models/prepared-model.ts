import type { ComparisonSpec } from "../spec/analysis-spec";
import { buildDensityModel, type PreparedDensity } from "./custom-density/custom-posterior";
import { buildGroupModel } from "./groups/fit-groups";
import type { FittedModel, Model } from "./fitted-model";
import type { PreparedGroups } from "./groups/prepare-groups";
import { buildRegressionModel, type PreparedRegression } from "./regression/fit-regression";

/** A model's data and settings, as plain data that a thread or a page can receive. Nothing else decides the model. */
export type PreparedModel = PreparedGroups | PreparedDensity | PreparedRegression;

function buildModel(prepared: PreparedModel): Model {
  switch (prepared.kind) {
    case "groups":
      return buildGroupModel(prepared);
    case "regression":
      return buildRegressionModel(prepared);
    case "density":
      return buildDensityModel(prepared);
  }
}

const models = new WeakMap<PreparedModel, Model>();
const lastFits = new WeakMap<PreparedModel, { key: string; fitted: FittedModel }>();

export function getModel(prepared: PreparedModel): Model {
  const model = models.get(prepared) ?? buildModel(prepared);
  models.set(prepared, model);
  return model;
}

export function getFittedModel(prepared: PreparedModel, comparison: ComparisonSpec): FittedModel {
  const key = JSON.stringify(comparison);
  const cached = lastFits.get(prepared);
  if (cached?.key === key) return cached.fitted;
  const fitted = getModel(prepared).fit(comparison);
  lastFits.set(prepared, { key, fitted });
  return fitted;
}

import { InputError } from "../errors";
import {
  DEFAULT_NORMAL_SETTINGS,
  type GroupDataSpec,
  type GroupsSpec,
  type LikelihoodSpec,
  type SummarySpec,
  type WeightedTableSpec,
} from "./analysis-spec";
import { readSamplingSpec, readSummarySpec, readTableSpec, readWholeTableSpec } from "./read-common-spec";
import type { GroupModelId } from "./request";
import { isGiven, type RequestReader } from "./request-reader";

function readWeightedTableSpec(
  reader: RequestReader,
  file: string,
  family?: GroupModelId,
): WeightedTableSpec | undefined {
  const reason = `does not go with the ${family} model`;
  const trials = reader.takeIf(family === "binomial", "trials", reason);
  const exposure = reader.takeIf(family === "poisson", "exposure", reason);
  const weights = reader.take("weights");
  if (family === "binomial" && trials === undefined) {
    throw new InputError(
      `The binomial model needs ${reader.getLabel("trials")}. For one trial in each row, use the bernoulli model.`,
    );
  }
  if ((trials ?? exposure ?? weights) === undefined) return undefined;
  const [column, ...otherColumns] = reader.take("columns") ?? [];
  if (otherColumns.length > 0)
    throw new InputError("Trials, exposures and weights belong to one column of values. Give only one.");
  reader.reject(["minus"], "does not go with trials, exposures or weights");
  const [table, by, success] = [readTableSpec(reader, file), reader.take("by"), reader.take("success")];
  return { kind: "weightedTable", table, column, by, success, family, trials, exposure, weights };
}

function readGroupDataSpec(reader: RequestReader, family?: GroupModelId): GroupDataSpec {
  const file = reader.take("file");
  const weighted = file !== undefined && readWeightedTableSpec(reader, file, family);
  if (weighted) return weighted;
  if (file !== undefined) {
    return {
      kind: "table",
      table: readTableSpec(reader, file),
      columns: reader.take("columns"),
      by: reader.take("by"),
      minus: reader.take("minus"),
      success: reader.take("success"),
    };
  }
  const summaryTable = reader.take("summaryTable");
  if (summaryTable !== undefined) return { kind: "summaryTable", table: readWholeTableSpec(reader, summaryTable) };
  reader.reject(["separator", "decimal", "header", "encoding"], "says how a file is read, and none is given");
  const [summaries, values, simulation] = [reader.take("summaries"), reader.take("values"), reader.take("simulate")];
  if (summaries) return { kind: "summaries", summaries };
  const counts = reader.take("counts");
  if (counts) return { kind: "counts", counts, isRate: family === "poisson" };
  if (values) return { kind: "values", values };
  if (simulation) return { kind: "simulation", simulation, seed: reader.take("seed") };
  const { getLabel } = reader;
  throw new InputError(
    `There is nothing to analyse. Give a file, ${getLabel("summaries")} or ${getLabel("simulate")}.`,
  );
}

/** Whether the data can have several groups. Only reading them tells how many. */
function canHaveGroups(data: GroupDataSpec): boolean {
  switch (data.kind) {
    case "table":
      return isGiven(data.by) || (data.columns?.length ?? 0) > 1;
    case "weightedTable":
      return isGiven(data.by);
    case "summaries":
      return data.summaries.length > 1;
    case "counts":
      return data.counts.length > 1;
    default:
      return data.kind === "summaryTable";
  }
}

/** The model that the request names or implies. If it does neither, the data decide. */
function readFamily(reader: RequestReader): GroupModelId | undefined {
  const { model, summaries, summaryTable, counts, trials, exposure, prior, method, start, minus, bayesFactor } =
    reader.request;
  if (summaries || summaryTable !== undefined) {
    reader.takeIf(model === "normal", "model", `${model} needs the values themselves, not their summary`);
    return "normal";
  }
  if (counts) {
    reader.takeIf(
      ["poisson", "binomial", "bernoulli"].includes(model ?? ""),
      "model",
      "must be binomial or poisson for counts",
    );
    return model === "poisson" ? model : "binomial";
  }
  // The other models have an implied formula.
  const family = reader.take("model") as GroupModelId | undefined;
  if (trials !== undefined && (model ?? "bernoulli") === "bernoulli") return "binomial";
  if (family) return family;
  if (exposure !== undefined) return "poisson";
  return [prior, method, start, minus, bayesFactor].some(isGiven) ? "normal" : undefined;
}

function readLikelihoodSpec(reader: RequestReader, family?: GroupModelId): LikelihoodSpec | undefined {
  if (family !== "normal" && family !== "lognormal") {
    reader.reject(["prior", "method", "start"], `is a choice of the normal and log-normal models, not of ${family}`);
    return family && { family };
  }
  const settings = {
    prior: reader.take("prior") ?? DEFAULT_NORMAL_SETTINGS.prior,
    method: reader.take("method") ?? DEFAULT_NORMAL_SETTINGS.method,
  };
  const isGibbs = settings.method === "gibbs";
  return { family, settings: { ...settings, start: reader.takeIf(isGibbs, "start", "is for the Gibbs method") } };
}

function readGroupSummarySpec(reader: RequestReader, hasGroups: boolean, likelihood?: LikelihoodSpec): SummarySpec {
  const comparesRatios = hasGroups && likelihood?.family === "lognormal";
  const ratioError = `is in the data's units, but log-normal groups are compared by their ratio, for which there is ${reader.getLabel("relevantRatio")}`;
  const summary = readSummarySpec(reader, comparesRatios ? ratioError : undefined);
  const groupsError = "compares groups, and the data are not grouped";
  const hasBayesFactor = reader.takeIf(likelihood?.family === "normal", "bayesFactor", "is for the normal model");
  const priorOdds = reader.takeIf(hasBayesFactor === true, "priorOdds", `needs ${reader.getLabel("bayesFactor")}`);
  return {
    ...summary,
    comparison: {
      baseline: reader.takeIf(hasGroups, "baseline", groupsError),
      allPairs: reader.takeIf(hasGroups, "allPairs", groupsError),
    },
    decision: {
      ...summary.decision,
      relevantRatio: reader.takeIf(hasGroups, "relevantRatio", groupsError),
      maxSlowdown: reader.takeIf(hasGroups, "maxSlowdown", groupsError),
    },
    bayesFactor: hasBayesFactor ? { priorOdds: priorOdds ?? 1 } : undefined,
  };
}

/** One value per row, in independent groups. */
export function readGroupsSpec(reader: RequestReader): GroupsSpec {
  const family = readFamily(reader);
  const data = readGroupDataSpec(reader, family);
  if (family === "binomial" && data.kind !== "weightedTable" && data.kind !== "counts") {
    throw new InputError(
      `The binomial model needs a table with ${reader.getLabel("trials")}, or ${reader.getLabel("counts")}.`,
    );
  }
  const hasRows = !["summaries", "summaryTable", "counts"].includes(data.kind);
  const hasGroups = canHaveGroups(data);
  const likelihood = readLikelihoodSpec(reader, family);
  const summary = readGroupSummarySpec(reader, hasGroups, likelihood);
  const allowDependence = reader.takeIf(hasRows, "allowDependence", "needs the rows themselves, not their summary");
  const firstGroup = reader.takeIf(hasGroups, "firstGroup", "names a group, and the data are not grouped");
  return {
    kind: "groups",
    data,
    model: {
      likelihood,
      allowDependence: allowDependence ?? false,
      firstGroup: firstGroup ?? summary.comparison.baseline ?? "",
    },
    sampling: readSamplingSpec(reader),
    summary,
  };
}

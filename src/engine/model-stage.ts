import { sortFindingsBySeverity } from "../core/finding";
import { collectReadFindings } from "../core/io/csv/read-findings";
import { MODELS } from "../core/models/groups/group-models";
import { createExcludedGroupsFinding, formatGroupsTitle, prepareGroups } from "../core/models/groups/prepare-groups";
import { CensoredCellError } from "../core/io/csv/scan-table";
import type { ObservedRows } from "../core/models/log-likelihood/row-likelihood";
import type { PreparedModel } from "../core/models/prepared-model";
import type { PreparedRun } from "../core/results/run";
import type { FitSpec, GroupsSpec, RegressionSpec } from "../core/spec/analysis-spec";
import { createCensoredModel } from "../core/spec/implied-formula";
import { prepareDensity } from "./prepare-density";
import { prepareRegression } from "./prepare-regression";
import { readGroupData } from "./read-data";
import { readObservedRows } from "./read-observed-rows";
import { resolveResponse } from "./resolve-response";
import { StageCache } from "./stage-cache";
import type { Reader } from "./table-files";

/** The data and model stages of a fit, each cached on its own part of the spec. */
export class ModelStage {
  private readonly dataCache = new StageCache();
  private readonly modelCache = new StageCache();
  private readonly rowsCache = new StageCache();

  constructor(private readonly reader: Reader) {}

  prepareRun(spec: FitSpec): Promise<PreparedRun> {
    return this.modelCache.get([spec.kind, spec.data, spec.model], () => {
      switch (spec.kind) {
        case "groups":
          return this.prepareGroupsRun(spec).catch((error: unknown) => {
            const censored = error instanceof CensoredCellError && createCensoredModel(spec);
            if (!censored) throw error;
            return this.prepareRegressionRun({
              ...spec,
              kind: "regression",
              data: censored.table,
              model: censored.model,
            });
          });
        case "regression":
          return this.prepareRegressionRun(spec);
        case "density":
          return prepareDensity(this.reader, spec);
      }
    });
  }

  readObservedRows(spec: FitSpec, prepared: PreparedModel): Promise<ObservedRows> {
    return this.rowsCache.get([spec.kind, spec.data, spec.model], () => readObservedRows(this.reader, spec, prepared));
  }

  private async prepareRegressionRun(spec: RegressionSpec): Promise<PreparedRun> {
    return prepareRegression(this.reader, {
      ...spec,
      model: await resolveResponse(this.reader, spec.data, spec.model),
    });
  }

  private async prepareGroupsRun({ data, model }: GroupsSpec): Promise<PreparedRun> {
    const { needs } = MODELS[model.likelihood?.family ?? "normal"];
    const raw = await this.dataCache.get([data, needs], () => readGroupData(this.reader, data, needs));
    const prepared = prepareGroups(raw, model);
    const readFindings = raw.table && "table" in data ? collectReadFindings(raw.table, data.table.file) : [];
    const findings = sortFindingsBySeverity([createExcludedGroupsFinding(prepared), ...readFindings]);
    return { title: formatGroupsTitle(raw), prepared, findings };
  }
}

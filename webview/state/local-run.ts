import { InputError } from "../../src/core/errors";
import { unpack } from "../../src/core/pack";
import { Analysis } from "../../src/core/results/analysis";
import { executeQuery, type QueryName } from "../../src/core/results/queries/queries";
import { canReuseRun, type Run } from "../../src/core/results/run";
import type { AnalysisRequest } from "../../src/core/spec/request";

/** A run in the page's own memory, so that a drag needs no round trip. Import it lazily: it loads most of `core`. */
export class LocalRun {
  private analysis: Analysis;

  constructor(packedRun: string) {
    this.analysis = new Analysis(unpack<Run>(packedRun));
  }

  get request(): AnalysisRequest {
    return this.analysis.run.request;
  }

  /** Throws an `InputError` unless this run can answer `request`. */
  validateRequest(request: AnalysisRequest): void {
    if (!canReuseRun(this.analysis.run, request))
      throw new InputError("That needs a new run, and this page holds only one. Open the data in Posterior Lens.");
    this.analysis.withSpec(request);
  }

  executeQuery(request: AnalysisRequest, name: QueryName, params?: unknown): Promise<unknown> {
    this.analysis = this.analysis.withSpec(request);
    return executeQuery(this.analysis, name, params);
  }
}

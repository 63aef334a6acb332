import type { Summarizer } from "../core/diagnostics/summary-batches";
import { countLooBatches, type CrossValidator } from "../core/inference/loo-batches";
import { sum } from "../core/math/arrays";
import type { ObservedRows } from "../core/models/log-likelihood/row-likelihood";
import { getModel } from "../core/models/prepared-model";
import { Analysis, type AnalysisServices } from "../core/results/analysis";
import { type ReportOptions, validateReportOptions } from "../core/results/report-sections";
import { canReuseRun, type Run } from "../core/results/run";
import { allocateDraws, checkSamplingLimits } from "../core/samplers/sample-run";
import type { FitSpec } from "../core/spec/analysis-spec";
import { createSpec } from "../core/spec/parse-request";
import type { AnalysisRequest } from "../core/spec/request";
import { listRequestPaths } from "../core/spec/saved";
import type { ProgressUpdate } from "../protocol/progress";
import type { CancellationFlag } from "./cancellation";
import { DesignStage } from "./design-stage";
import { DrawsStage } from "./draws-stage";
import { InputSnapshots } from "./input-snapshots";
import { ModelStage } from "./model-stage";
import { ThreadPool } from "./pool";
import type { InMemoryFiles } from "./sources";
import type { Reader } from "./table-files";

/** The rough speed of one thread, which decides whether work is worth sharing. */
const SUMMARIZED_DRAWS_PER_MS = 10_000;
const LOO_PAIRS_PER_MS = 30_000;
/** Even a small mixed model takes as long to sample as this many quantities take to summarize. */
const MIXED_MODEL_QUANTITY_COUNT = 200;

export interface SessionOptions {
  onProgress?(progress: ProgressUpdate): void;
  contents?: InMemoryFiles;
  /** Whether files of draws may still be growing. */
  live?: boolean;
  threadCount?: number;
  /** Work stops with a `CancelledError` while this is set. Finished stages stay cached. */
  cancellation?: CancellationFlag;
}

/** Turns requests into analyses. It caches each stage, so that a change redoes only what it must. */
export class Session {
  /** @internal Its types would make the declarations depend on those of Node. */
  readonly reader: Reader;
  private readonly modelStage: ModelStage;
  private readonly drawsStage: DrawsStage;
  private readonly services: AnalysisServices;
  private analysis?: Analysis;
  private queue: Promise<unknown> = Promise.resolve();

  constructor({ onProgress, contents, live = false, threadCount, cancellation }: SessionOptions = {}) {
    this.reader = {
      pool: new ThreadPool(onProgress, threadCount, cancellation),
      contents,
      snapshots: new InputSnapshots(contents),
      excerpts: new WeakMap(),
    };
    this.modelStage = new ModelStage(this.reader);
    this.drawsStage = new DrawsStage(this.reader, live);
    const createSession = (files: InMemoryFiles): Session =>
      new Session({ contents: files, threadCount, cancellation });
    this.services = {
      summarize: this.summarize,
      crossValidate: this.crossValidate,
      checkDesign: new DesignStage(this.reader, createSession).checkDesign,
    };
  }

  /** Every file that the request's analysis reads. */
  listInputs(request: AnalysisRequest): string[] {
    return (request.chainFiles && this.drawsStage.paths) ?? listRequestPaths(request);
  }

  /** `reportOptions` are only validated, so that they fail before any sampling. */
  analyze(request: AnalysisRequest, reportOptions: ReportOptions = {}): Promise<Analysis> {
    return this.enqueue(async () => {
      const analysis =
        this.analysis && canReuseRun(this.analysis.run, request)
          ? this.analysis.withSpec(request)
          : new Analysis(await this.createRun(request, reportOptions), request, this.services);
      validateReportOptions(analysis, reportOptions);
      return (this.analysis = analysis);
    });
  }

  /** @internal The rows that a model of a table uses. It samples nothing. */
  readRows(request: AnalysisRequest): Promise<ObservedRows> {
    const spec = createSpec(request) as FitSpec;
    return this.enqueue(async () =>
      this.modelStage.readObservedRows(spec, (await this.modelStage.prepareRun(spec)).prepared),
    );
  }

  /** Takes in what has been written to the files of draws since they were read. */
  follow(): Promise<void> {
    return this.enqueue(async () => {
      await this.drawsStage.readAppendedDraws();
      if (!this.analysis?.model) this.analysis = undefined;
    });
  }

  private enqueue<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }

  private readonly summarize: Summarizer = (job) => {
    const drawCount = sum(job.batches.map(({ length }) => length)) * sum(job.chains.map(({ rows }) => rows));
    return this.reader.pool.run("summaries", job, {
      taskCount: job.batches.length,
      milliseconds: drawCount / SUMMARIZED_DRAWS_PER_MS,
      activity: "Diagnosing the chains",
    });
  };

  private readonly crossValidate: CrossValidator = (job) =>
    this.reader.pool.run("loo", job, {
      taskCount: countLooBatches(job),
      milliseconds: (job.observationCount * sum(job.chains.map(({ rows }) => rows))) / LOO_PAIRS_PER_MS,
      activity: "Leaving out one row at a time",
    });

  private createRun(request: AnalysisRequest, reportOptions: ReportOptions): Promise<Run> {
    const spec = createSpec(request);
    if (spec.kind === "inspect") return this.drawsStage.createRun(request, spec.data);
    return this.sampleRun(request, spec, reportOptions);
  }

  private async sampleRun(request: AnalysisRequest, spec: FitSpec, reportOptions: ReportOptions): Promise<Run> {
    const { pool } = this.reader;
    const { sampling } = spec;
    // The workers start while this thread reads the data.
    const minQuantityCount = request.formula?.includes("|") ? MIXED_MODEL_QUANTITY_COUNT : 1;
    pool.prepare((minQuantityCount * sampling.chains * sampling.draws) / SUMMARIZED_DRAWS_PER_MS);
    const preparedRun = await this.modelStage.prepareRun(spec);
    const { prepared } = preparedRun;
    const { sampler } = getModel(prepared);
    const observedRows = request.loo ? await this.modelStage.readObservedRows(spec, prepared) : undefined;
    const previousRun = this.analysis?.run;
    // Asking for leave-one-out adds the rows to the same draws.
    if (previousRun && canReuseRun({ ...previousRun, observedRows }, request)) return { ...previousRun, observedRows };

    // An analysis of one empty row raises every error of the summary stage, before any sampling.
    const emptyDraws = allocateDraws(sampler, { ...sampling, burnIn: 0, draws: 1 });
    const dryRun = new Analysis({ ...preparedRun, request, draws: emptyDraws }, { ...request, burnIn: 0 });
    validateReportOptions(dryRun, reportOptions);
    const computedCount = dryRun.draws.quantities.filter(({ column }) => column < 0).length;
    checkSamplingLimits(sampler, sampling, sampler.columns.length + computedCount);

    const draws = allocateDraws(sampler, sampling);
    const { chains } = draws;
    const milliseconds = chains.length * chains[0].rows * sampling.thin * sampler.stepMilliseconds;
    await pool.run(
      "chain",
      { prepared, sampling, chains },
      { taskCount: chains.length, milliseconds, activity: "Sampling" },
    );
    return { ...preparedRun, request, draws, observedRows };
  }
}

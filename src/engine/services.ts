import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { compactRun, countRunValues } from "../core/format/page";
import { parseList } from "../core/io/csv/positions";
import { parseCustomDensity } from "../core/models/custom-density/log-density";
import { pack } from "../core/pack";
import { type ComparisonDigest, createComparisonDigest, createDigest, type Digest } from "../core/results/digest";
import { canReuseRun } from "../core/results/run";
import type { ComparisonRequest } from "../core/spec/comparison-request";
import {
  type Analysis,
  type AnalysisRequest,
  createReport,
  executeQuery,
  type ExportFormat,
  exportToFile,
  openSaved,
  parseRequest,
  type QueryName,
  Session,
} from "../index";
import type { ProgressUpdate } from "../protocol/progress";
import type { CancellationFlag } from "./cancellation";
import { findSiblingChainFiles } from "./chain-files";
import { runComparison } from "./comparison";
import { openRuns, openSavedComparison, openUnchangedRuns } from "./comparison-files";
import { ComparisonService } from "./comparison-service";
import { listColumns, listSheets, locateCell } from "./locate";
import { captureTableSnapshot, relocateRequest, type TableSnapshot } from "./relocate";
import { analyzeWithValidSettings } from "./repair-request";
import { copyRunInputs, groupRunFiles } from "./run-files";
import { createSavedAnalysis } from "./saved-files";
import type { InMemoryFiles } from "./sources";
import { writeAtomically } from "./write-file";
import type { RequestInput } from "../core/spec/request";
import { applyFormatDefaults } from "./formats/request-defaults";

/** A run of up to this many values is sent to the page, where a drag needs no round trip. */
const MAX_SMALL_RUN_VALUES = 250_000;

export interface WorkerOptions {
  /** Nonzero at index 0 while the active calls are being cancelled. */
  cancellation: CancellationFlag;
  /** The run that the previous thread held when it ended. */
  recovery?: { runId: string; contents: InMemoryFiles };
}

export interface LoadOptions {
  /** If given, every input is read again, and these contents replace files on disk. */
  contents?: InMemoryFiles;
  /** Whether to read what has been appended to the files of draws. */
  follows?: boolean;
  /** Whether to drop settings that the inputs no longer support, instead of failing. */
  dropsInvalidSettings?: boolean;
}

export interface LoadResult {
  /** The request that was analyzed, without any dropped settings. */
  request: AnalysisRequest;
  droppedSettings: string[];
  title: string;
  runId: string;
  isSmall: boolean;
  inputPaths: string[];
}

/** The functions of a worker thread, which serves one analysis. A load that fails leaves the displayed run intact. */
export class Services {
  private session: Session;
  private runId?: string;
  private analysis?: Analysis;
  private tableSnapshot?: TableSnapshot;

  readonly applyFormatDefaults = applyFormatDefaults<RequestInput>;
  readonly listColumns = listColumns;
  readonly listSheets = listSheets;
  readonly listSiblingFiles = findSiblingChainFiles;
  readonly openSaved = openSaved;
  readonly openSavedComparison = openSavedComparison;
  readonly openRuns = openRuns;
  readonly openUnchangedRuns = openUnchangedRuns;
  readonly groupRunFiles = groupRunFiles;
  readonly loadComparison: ComparisonService["load"];
  readonly exportComparison: ComparisonService["exportToFile"];
  readonly serializeComparison: ComparisonService["serialize"];
  readonly parseList = parseList;

  constructor(
    private readonly options: WorkerOptions,
    private readonly onProgress: (progress: ProgressUpdate) => void,
  ) {
    this.session = this.createSession(options.recovery?.contents);
    this.runId = options.recovery?.runId;
    const comparison = new ComparisonService({ onProgress, cancellation: options.cancellation });
    this.loadComparison = comparison.load;
    this.exportComparison = comparison.exportToFile;
    this.serializeComparison = comparison.serialize;
  }

  /** Runs a small analysis, so that the first real one finds the common code compiled. */
  async warmUp(): Promise<void> {
    const file = "warm-up.csv";
    const contents = new Map([[file, new TextEncoder().encode("y\n1.5\n2.25\n4\n3.5\n2.75\n")]]);
    const analysis = await new Session({ contents }).analyze(parseRequest({ file }));
    pack(await createReport(analysis));
  }

  async load(request: AnalysisRequest, { contents, follows, dropsInvalidSettings }: LoadOptions): Promise<LoadResult> {
    const session = contents ? this.createSession(contents) : this.session;
    if (follows) await session.follow();
    const { analysis, droppedSettings } = dropsInvalidSettings
      ? await analyzeWithValidSettings(session, request)
      : { analysis: await session.analyze(request), droppedSettings: [] };
    const previousSnapshot = contents ? undefined : this.tableSnapshot;
    this.tableSnapshot = previousSnapshot ?? (await captureTableSnapshot(request, session.reader.contents));
    const { run } = analysis;
    // Leave-one-out over a model's rows needs the worker threads.
    const isSmall = !run.observedRows && countRunValues(run) <= MAX_SMALL_RUN_VALUES;
    if (run !== this.analysis?.run) this.runId = crypto.randomUUID();
    [this.session, this.analysis] = [session, analysis];
    return {
      request: analysis.request,
      droppedSettings,
      title: run.title,
      runId: this.runId as string,
      isSmall,
      inputPaths: session.listInputs(request),
    };
  }

  /** Whether `request` needs neither the inputs nor new draws. */
  canReuseRun(request: AnalysisRequest): boolean {
    return this.analysis !== undefined && canReuseRun(this.analysis.run, request);
  }

  /** Updates the line and column numbers of `request`, except those in `change`, after its table has been edited. */
  relocate(
    request: AnalysisRequest,
    contents: InMemoryFiles,
    change: Partial<AnalysisRequest>,
    isDisplayed: boolean,
  ): Promise<AnalysisRequest> {
    // Any other request, such as a saved one, has numbers that refer to an unknown version of the table.
    const snapshot = isDisplayed ? this.tableSnapshot : undefined;
    return relocateRequest(request, snapshot, contents, change);
  }

  /** Returns the packed result, or undefined if the run `runId` has been replaced. */
  async query(runId: string, request: AnalysisRequest, name: QueryName, params?: unknown): Promise<string | undefined> {
    if (runId !== this.runId) return undefined;
    return pack(await executeQuery(await this.getAnalysis(request), name, params));
  }

  /** Returns undefined if the run `runId` has been replaced. */
  async packRun(runId: string, request: AnalysisRequest): Promise<string | undefined> {
    return runId === this.runId ? pack(compactRun((await this.getAnalysis(request)).run)) : undefined;
  }

  /** Returns JSON, in which a value that does not exist is null. */
  async createReport(request: AnalysisRequest): Promise<string> {
    const analysis = await this.getAnalysis(request);
    // A view's queries wait for the same summaries, and go first.
    await analysis.diagnoseAll();
    await yieldToEventLoop();
    return JSON.stringify(await createReport(analysis));
  }

  async createDigest(request: AnalysisRequest): Promise<Digest> {
    const analysis = await this.getAnalysis(request);
    return createDigest(await createReport(analysis), analysis);
  }

  async createComparisonDigest(request: ComparisonRequest): Promise<ComparisonDigest> {
    const { report } = await runComparison(request, { cancellation: this.options.cancellation });
    return createComparisonDigest(report);
  }

  exportToFile(request: AnalysisRequest, format: ExportFormat, path: string, force?: boolean): Promise<void> {
    return exportToFile(this.session, request, format, path, { force });
  }

  /** Returns the text of a saved analysis that is to be stored at `path`. */
  serializeAnalysis(request: AnalysisRequest, path: string): Promise<string> {
    return createSavedAnalysis(this.session, request, path);
  }

  /** Copies the inputs of the displayed run into `directory`. */
  copyInputs(request: AnalysisRequest, directory: string): { copyRequest: AnalysisRequest; inputPaths: string[] } {
    return {
      copyRequest: copyRunInputs(this.session, request, directory),
      inputPaths: this.session.listInputs(request),
    };
  }

  writeFile(request: AnalysisRequest, path: string, bytes: Uint8Array): Promise<void> {
    return writeAtomically(path, bytes, this.session.listInputs(request));
  }

  /** Throws if the expression is invalid. Errors in the file are left for the run to report. */
  async validateDensity(request: AnalysisRequest, contents: InMemoryFiles): Promise<void> {
    const { file } = request;
    const listing = file ? await listColumns({ file }, contents).catch(() => undefined) : undefined;
    parseCustomDensity(
      request,
      listing?.columns.map(({ title }) => title),
    );
  }

  locateCell(request: AnalysisRequest, file: string, line: number, field: number): ReturnType<typeof locateCell> {
    return locateCell(request, this.session.reader.contents, file, line, field);
  }

  private createSession(contents?: InMemoryFiles): Session {
    return new Session({ onProgress: this.onProgress, contents, live: true, cancellation: this.options.cancellation });
  }

  private async getAnalysis(request: AnalysisRequest): Promise<Analysis> {
    if (this.analysis) return (this.analysis = this.analysis.withSpec(request));
    const recovered = await this.session.analyze(request);
    this.analysis ??= recovered;
    return recovered;
  }
}

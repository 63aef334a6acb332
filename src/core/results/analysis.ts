import { summarizeChains, type Summary } from "../diagnostics/summary";
import { splitIntoBatches, type Summarizer, summarizeOnThisThread } from "../diagnostics/summary-batches";
import { addDerivedQuantities } from "../draws/derive";
import { type ChainSelection, type Draws, type Quantity, selectChains, selectKeptDraws } from "../draws/draws";
import { findQuantity } from "../draws/variables";
import { InputError } from "../errors";
import { computeContrast } from "../inference/bayes-factor";
import { crossValidateOnThisThread, type CrossValidator } from "../inference/loo-batches";
import { concatenate, sum } from "../math/arrays";
import type { DrawsGetter, Estimand } from "../models/estimand";
import type { FittedModel } from "../models/fitted-model";
import { getFittedModel } from "../models/prepared-model";
import type { AnalysisSpec, SummarySpec } from "../spec/analysis-spec";
import { createSpec } from "../spec/parse-request";
import type { AnalysisRequest } from "../spec/request";
import { quoteText } from "../text/text";
import { type DesignCheck, EMPTY_DESIGN_CHECK } from "./design-check";
import { computeEstimandDraws } from "./estimand-draws";
import { crossValidateRun, type PointwiseLoo, requirePointwiseColumns } from "./loo/pointwise-loo";
import type { Run } from "./run";

const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);
const indexByName = <T extends { name: string }>(items: T[]): Map<string, T> =>
  new Map(items.map((item) => [item.name, item]));

/** The work that needs threads, or the table behind the run. */
export interface AnalysisServices {
  summarize: Summarizer;
  crossValidate: CrossValidator;
  checkDesign(analysis: Analysis): Promise<DesignCheck>;
}

const LOCAL_SERVICES: AnalysisServices = {
  summarize: summarizeOnThisThread,
  crossValidate: crossValidateOnThisThread,
  checkDesign: async ({ run }) => run.designCheck ?? EMPTY_DESIGN_CHECK,
};

/** A run under one summary spec. It caches what it computes, and inherits from `previous` what is still valid. */
export class Analysis {
  readonly spec: AnalysisSpec;
  readonly summary: SummarySpec;
  /** Absent if the draws were read from files. */
  readonly model?: FittedModel;
  /** The run's draws, with the model's comparisons and the user's derived quantities. */
  readonly draws: Draws;
  readonly cut: ChainSelection;
  /** The quantities that the verdict covers, and those that are listed. */
  readonly judged: Quantity[];
  readonly reported: Quantity[];
  private readonly modelDraws: Draws;
  private readonly estimands: Map<string, Estimand>;
  private readonly quantities: Map<string, Quantity>;
  private readonly summaries: Map<Quantity, Summary>;
  private readonly cache: Map<unknown, unknown>;
  private pointwiseLoo?: Promise<PointwiseLoo>;

  /** Throws an `InputError` if `request` asks for something that the run does not have. */
  constructor(
    readonly run: Run,
    readonly request: AnalysisRequest = run.request,
    private readonly services: AnalysisServices = LOCAL_SERVICES,
    previous?: Analysis,
  ) {
    this.spec = createSpec(request);
    const summary = (this.summary = this.spec.summary);
    const model = (this.model = run.prepared && getFittedModel(run.prepared, summary.comparison));

    const sameModel = previous?.model === model ? previous : undefined;
    this.modelDraws = sameModel?.modelDraws ?? (model ? computeEstimandDraws(run.draws, model.estimands) : run.draws);
    this.estimands = sameModel?.estimands ?? indexByName(model?.estimands ?? []);

    const sameDraws = isSame(sameModel?.summary.derive, summary.derive) ? sameModel : undefined;
    this.draws = sameDraws?.draws ?? addDerivedQuantities(this.modelDraws, summary.derive);
    this.quantities = sameDraws?.quantities ?? indexByName(this.draws.quantities);
    this.judged = sameDraws?.judged ?? this.draws.quantities.filter(({ role }) => role !== "sampler");
    this.reported =
      sameDraws?.reported ?? this.draws.quantities.filter(({ hidden, role }) => !(hidden ?? role === "sampler"));

    this.cut = selectChains(run.draws, request);
    const sameCut = previous?.summary.level === summary.level && isSame(previous.cut, this.cut) ? previous : undefined;
    this.summaries = sameCut?.summaries ?? new Map();
    this.cache = (sameDraws && sameCut?.cache) ?? new Map();

    if (isSame(previous?.cut, this.cut)) this.pointwiseLoo = previous?.pointwiseLoo;
    if (run.storedLoo && isSame(run.storedLoo.cut, this.cut)) this.pointwiseLoo = Promise.resolve(run.storedLoo.loo);

    if (summary.loo && !model) requirePointwiseColumns(run.draws);
    for (const { quantity } of summary.decision.perQuantity) this.getQuantity(quantity);
    if (summary.bayesFactor && model?.regression)
      throw new InputError("Censored values have no Bayes factor. Leave it out.");
    if (summary.bayesFactor && model?.groups) computeContrast(model.groups.data, summary.decision.threshold ?? 0);
  }

  /** The same run under another request, for which `canReuseRun` holds. */
  withSpec(request: AnalysisRequest): Analysis {
    return isSame(request, this.request) ? this : new Analysis(this.run, request, this.services, this);
  }

  /** Only for results that depend on nothing but the draws, the cut and the level. */
  memoize<T>(key: unknown, compute: () => T): T {
    if (!this.cache.has(key)) this.cache.set(key, compute());
    return this.cache.get(key) as T;
  }

  find(name: string): Quantity | undefined {
    return this.quantities.get(name) ?? (this.model ? undefined : findQuantity(this.draws, name));
  }

  getQuantity(name: string): Quantity {
    const quantity = this.find(name);
    if (!quantity) throw new InputError(`There is no quantity ${quoteText(name)} in this run.`);
    return quantity;
  }

  getEstimand({ name }: Quantity): Estimand | undefined {
    return this.estimands.get(name);
  }

  /** A model's quantities of one kind, such as every `diff`. */
  listByKind(kind: string): Quantity[] {
    return this.reported.filter((quantity) => this.getEstimand(quantity)?.kind === kind);
  }

  /** The kept draws, chain by chain. */
  getKeptDraws(quantity: Pick<Quantity, "column" | "rows">): Float64Array[] {
    return selectKeptDraws(this.draws, this.cut, quantity);
  }

  getPooledDraws(quantity: Pick<Quantity, "column" | "rows">): Float64Array {
    return concatenate(this.getKeptDraws(quantity));
  }

  readonly getDraws: DrawsGetter = (name) => this.getPooledDraws(this.getQuantity(name));

  /** The kept draws of one of the sampler's columns, pooled over chains. */
  readonly getSampledColumn = (column: number, buffer?: Float64Array): Float64Array =>
    concatenate(this.getKeptDraws({ column }), buffer);

  get keptCount(): number {
    return sum(this.cut.map(({ index, burnIn }) => this.draws.chains[index].rows - burnIn));
  }

  getSummary(quantity: Quantity): Summary {
    let summary = this.summaries.get(quantity);
    if (!summary) {
      summary = summarizeChains(this.getKeptDraws(quantity), this.summary.level).summary;
      this.summaries.set(quantity, summary);
    }
    return summary;
  }

  checkDesign(): Promise<DesignCheck> {
    return this.services.checkDesign(this);
  }

  /** PSIS-LOO, on as many threads as there are. The request must ask for it. */
  crossValidate(): Promise<PointwiseLoo> {
    const compute = (): Promise<PointwiseLoo> => crossValidateRun(this.run, this.cut, this.services.crossValidate);
    // A cancelled job is started again.
    return (this.pointwiseLoo = this.pointwiseLoo?.catch(compute) ?? compute());
  }

  /** Summarizes every judged quantity, on as many threads as there are. */
  diagnoseAll(): Promise<void> {
    return this.memoize("diagnoseAll", async () => {
      const missing = this.judged.filter((quantity) => !this.summaries.has(quantity));
      const batches = splitIntoBatches(missing, this.keptCount);
      const job = { chains: this.draws.chains, cut: this.cut, level: this.summary.level, batches };
      const results = await this.services.summarize(job).catch((error: unknown) => {
        // A cancelled job can be started again.
        this.cache.delete("diagnoseAll");
        throw error;
      });
      batches.forEach((batch, i) => batch.forEach((quantity, j) => this.summaries.set(quantity, results[i][j])));
    });
  }
}

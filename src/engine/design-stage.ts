import { InputError } from "../core/errors";
import { createCheckedModel } from "../core/inference/design/checked-model";
import type { Alternative, DesignIssue } from "../core/inference/design/design-issue";
import { readDesignTable } from "../core/inference/design/design-table";
import { screenDesign } from "../core/inference/design/screen-design";
import type { TableExcerpt } from "../core/io/csv/excerpt";
import type { ReadDiagnostics } from "../core/io/csv/scan-table";
import type { FittedModel } from "../core/models/fitted-model";
import type { PreparedModel } from "../core/models/prepared-model";
import type { Analysis } from "../core/results/analysis";
import { type DesignCheck, EMPTY_DESIGN_CHECK, getDesignKey } from "../core/results/design-check";
import { createDesignFinding, type FittedAlternative } from "../core/results/design-findings";
import { completeRemedyChange } from "../core/results/remedy-change";
import type { AnalysisRequest } from "../core/spec/request";
import { applyRequestChange, type RequestChange } from "../core/spec/request-change";
import type { InMemoryFiles } from "./sources";
import type { Reader } from "./table-files";
import { hasTypedNumbers } from "../core/io/formats/origin";

/** A session on other contents. It reuses its draws while only the summary changes. */
type AnalyzerFactory = (contents: InMemoryFiles) => { analyze(request: AnalysisRequest): Promise<Analysis> };

const EXCERPT_PATH = "table";
/** Up to this many rows an alternative gets the default number of draws, and so the very figures of its remedy. */
const MAX_FULLY_SAMPLED_ROWS = 500;
const MAX_SAMPLING = { full: { chains: 4, draws: 2500 }, short: { chains: 2, draws: 400 } };

/** The design check of one table under one model. */
class TableCheck {
  private readonly issuesByFocus = new Map<string, DesignIssue[]>();
  private readonly analyzers = new Map<string, ReturnType<AnalyzerFactory>>();
  private latest?: { key: string; result: Promise<DesignCheck> };

  constructor(
    private readonly account: ReadDiagnostics,
    private readonly excerpt: TableExcerpt,
    private readonly createAnalyzer: AnalyzerFactory,
  ) {}

  getResult(analysis: Analysis): Promise<DesignCheck> {
    const key = getDesignKey(analysis.request);
    if (this.latest?.key === key) return this.latest.result;
    const result = this.computeResult(analysis);
    this.latest = { key, result };
    // A cancelled check can be started again.
    result.catch(() => (this.latest = undefined));
    return result;
  }

  private get isSample(): boolean {
    return this.excerpt.coverage === "sample";
  }

  private listIssues({ request, model }: Analysis): DesignIssue[] {
    const key = JSON.stringify(request.by);
    let issues = this.issuesByFocus.get(key);
    try {
      const checked = !issues && createCheckedModel(request, model as FittedModel, this.account.layout);
      const table = checked && readDesignTable(checked, this.account, this.excerpt);
      issues ??= table ? screenDesign(table, this.isSample) : [];
    } catch (error) {
      // A name that no formula can hold, or a sample that cannot be parsed, must not fail the analysis.
      if (!(error instanceof InputError)) throw error;
      issues = [];
    }
    this.issuesByFocus.set(key, issues);
    return issues;
  }

  /** Analyzes the excerpt. Each `cacheKey` keeps its own draws. */
  private analyzeExcerpt(cacheKey: string, request: AnalysisRequest): Promise<Analysis> {
    const { account, excerpt } = this;
    const analyzer = this.analyzers.get(cacheKey) ?? this.createAnalyzer(new Map([[EXCERPT_PATH, excerpt.bytes]]));
    this.analyzers.set(cacheKey, analyzer);
    const { chains, draws } = MAX_SAMPLING[account.takenRows <= MAX_FULLY_SAMPLED_ROWS ? "full" : "short"];
    return analyzer.analyze({
      ...request,
      file: EXCERPT_PATH,
      encoding: undefined,
      sheet: undefined,
      decimal: request.decimal ?? (hasTypedNumbers(account.layout.hints.origin) ? "point" : undefined),
      separator: account.layout.separator,
      rows: excerpt.coverage === "file" ? request.rows : undefined,
      chains: Math.min(request.chains, chains),
      draws: Math.min(request.draws, draws),
      thin: 1,
      burnIn: undefined,
      excludeChains: undefined,
    });
  }

  /** Returns `undefined` if the alternative cannot be fitted. */
  private async fitAlternative(
    request: AnalysisRequest,
    alternative: Alternative,
    change: RequestChange,
  ): Promise<FittedAlternative | undefined> {
    try {
      const analysis = await this.analyzeExcerpt(alternative.label, applyRequestChange(request, change));
      return { ...alternative, change, analysis };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // A derived quantity may name a parameter that the other model does not have.
      if (request.derive && !("derive" in change))
        return this.fitAlternative(request, alternative, { ...change, derive: undefined });
      return error.choices?.length ? { ...alternative, change } : undefined;
    }
  }

  private async computeResult(analysis: Analysis): Promise<DesignCheck> {
    const issues = this.listIssues(analysis);
    if (issues.length === 0) return EMPTY_DESIGN_CHECK;
    // A sample may lack the baseline or a whole group, and then nothing can be compared on it.
    const unchanged = { label: "", condition: "", change: {} };
    const current = this.isSample ? (await this.fitAlternative(analysis.request, unchanged, {}))?.analysis : analysis;
    const check: DesignCheck = { findings: [], answers: [] };
    for (const issue of issues) {
      const alternatives: FittedAlternative[] = [];
      for (const alternative of issue.alternatives) {
        const change = completeRemedyChange(analysis, alternative.change, issue.changesUnits);
        const fitted = current
          ? await this.fitAlternative(analysis.request, alternative, change)
          : { ...alternative, change };
        if (fitted) alternatives.push(fitted);
      }
      const outcome = createDesignFinding(issue, current ?? analysis, alternatives, this.isSample);
      if (!outcome) continue;
      check.findings.push(outcome.finding);
      check.answers.push(...outcome.answers);
    }
    return check;
  }
}

/** Checks analyses against their tables' other columns. It screens once for each data and model, and reads no file. */
export class DesignStage {
  private readonly checks = new WeakMap<PreparedModel, TableCheck>();

  constructor(
    private readonly reader: Reader,
    private readonly createAnalyzer: AnalyzerFactory,
  ) {}

  readonly checkDesign = async (analysis: Analysis): Promise<DesignCheck> => {
    const { prepared } = analysis.run;
    const account = analysis.model?.observations?.table;
    const excerpt = account && this.reader.excerpts.get(account.layout);
    if (!prepared || !excerpt || analysis.request.file === undefined) return EMPTY_DESIGN_CHECK;
    const check = this.checks.get(prepared) ?? new TableCheck(account, excerpt, this.createAnalyzer);
    this.checks.set(prepared, check);
    return check.getResult(analysis);
  };
}

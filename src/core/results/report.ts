import { version } from "../../../package.json";
import type { Analysis } from "./analysis";
import type { Finding } from "../finding";
import { computeSampleSd, type Statistics } from "../data/statistics";
import type { Observations } from "../models/fitted-model";
import type { DecimalMark, ModelId, Separator } from "../spec/request";
import type { ExcludedRange } from "../io/csv/line-roles";
import type { SkippedCell } from "../io/csv/skip-log";
import { formatRequestedDecisions } from "./answer";
import type { Verdict } from "./assessment";
import { getConclusions } from "./conclusions";
import { describeAnalysis, type Description } from "./description";
import { type QuantityReport, reportQuantity } from "./quantity-report";
import { getGroupRanks, type GroupRank } from "./group-ranks";
import type { LooReport } from "./loo/loo-report";
import type { ResultTable } from "./result-tables";
import type { Robustness } from "./robustness";
import type { BayesFactorResult } from "./bayes-factor-result";
import type { TableOrigin } from "../io/formats/origin";

export const VERSION: string = version;

interface Moments {
  n: number;
  mean: number;
  sd: number;
}

interface DataReport extends Moments {
  /** How many of the `n` observations are bounds. Absent if none is. */
  censored?: number;
  skipped: number;
  groups?: (Partial<Moments & GroupRank> & { name: string })[];
  table?: {
    separator: Separator;
    decimal: DecimalMark;
    headerLine: number;
    skippedCells: SkippedCell[];
    excludedLines: ExcludedRange[];
    excludedLineCount: number;
    /** What the table was converted from, unless it is one text file. */
    origin?: TableOrigin;
  };
}

/** What `--json` prints and the commands return. `docs/command-line.md` describes each field. */
export interface Report {
  version: string;
  title: string;
  description: Description;
  answer: string[];
  resultTables?: ResultTable[];
  verdict: Verdict;
  level: number;
  model?: ModelId;
  formula?: string;
  data?: DataReport;
  format?: string;
  chains: { number: number; kept: number; burnIn: number; file?: string }[];
  excludedChains?: number[];
  quantities: QuantityReport[];
  jointMode?: { mu: number; sigma2: number };
  bayesFactor?: BayesFactorResult;
  robustness?: Robustness;
  loo?: LooReport;
  divergences?: number;
  suggestedBurnIn: number | null;
  findings: Finding[];
}

const getMoments = (statistics: Statistics): Moments => ({
  n: statistics.n,
  mean: statistics.mean,
  sd: computeSampleSd(statistics),
});

function createDataReport(analysis: Analysis, observations: Observations): DataReport {
  const { groups, table } = observations;
  const ranks = getGroupRanks(analysis);
  return {
    ...getMoments(observations),
    censored: observations.censoredCount,
    skipped: table?.skipped ?? 0,
    groups: (groups ?? analysis.model?.groupLocations)?.map(({ label }, index) => ({
      name: label,
      ...(groups && getMoments(groups[index])),
      ...ranks[index],
    })),
    table: table && {
      separator: table.layout.separator,
      decimal: table.columns[0]?.notation === "comma" ? "comma" : "point",
      headerLine: table.layout.headerLine,
      skippedCells: table.skippedCells,
      excludedLines: table.excludedLines,
      excludedLineCount: table.excludedLineCount,
      origin: table.layout.hints.origin,
    },
  };
}

export async function createReport(analysis: Analysis): Promise<Report> {
  const { run, request, draws, cut, model } = analysis;
  const conclusions = await getConclusions(analysis);
  const { answer, verdict, findings, bayesFactor, robustness, suggestedBurnIn = null, divergences } = conclusions;
  const posteriors = model?.normal?.posteriors;
  return {
    version,
    title: run.title,
    description: describeAnalysis(analysis),
    answer: [...answer, ...formatRequestedDecisions(analysis)],
    resultTables: conclusions.tables.length > 0 ? conclusions.tables : undefined,
    verdict,
    level: request.level,
    model: model?.id,
    formula: model?.regression?.data.model.formula.source,
    data: model?.observations && createDataReport(analysis, model.observations),
    format: draws.format,
    chains: cut.map(({ index, burnIn }) => {
      const { rows, file } = draws.chains[index];
      return { number: index + 1, kept: rows - burnIn, burnIn, file };
    }),
    excludedChains: request.excludeChains,
    quantities: analysis.reported.map((quantity) => reportQuantity(analysis, quantity)),
    jointMode: posteriors?.length === 1 ? posteriors[0].jointMode : undefined,
    bayesFactor,
    robustness,
    loo: conclusions.loo,
    divergences,
    suggestedBurnIn,
    findings,
  };
}

/** What the view says above its findings, for the forms of the report that people read. */
export function listReportSentences({ format, verdict, answer, robustness, bayesFactor, loo }: Report): string[] {
  return [
    ...(format ? [verdict.text] : []),
    ...answer,
    ...(robustness ? [robustness.text] : []),
    ...(bayesFactor?.text ?? []),
    ...(loo ? [loo.text] : []),
  ];
}

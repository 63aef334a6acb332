import type { Finding } from "../../finding";
import { extent } from "../../math/arrays";
import { formatToDecimalExponent } from "../../text/numbers";
import { formatCount, formatList, quoteText } from "../../text/text";
import type { Analysis } from "../analysis";
import type { Verdict } from "../assessment";
import { getModelConclusions } from "../conclusions";
import { describeAnalysis } from "../description";
import type { LooReport } from "../loo/loo-report";
import { type QuantityReport, reportQuantity } from "../quantity-report";
import { VERSION } from "../report";
import { type ElpdDifference, rankPredictions } from "./rank-predictions";
import { listSharedQuantities, type SharedQuantity } from "./shared-quantities";

export interface RunReport extends Partial<ElpdDifference> {
  name: string;
  /** What was analysed, in one line. */
  description: string;
  verdict: Verdict;
  /** The worst over the quantities that the verdict covers. */
  maxRhat: number;
  minEssBulk: number;
  minEssTail: number;
  loo?: LooReport;
  findings: Finding[];
  quantities: QuantityReport[];
}

/** What `compare --json` prints. `docs/compare.md` describes each field. */
export interface ComparisonReport {
  version: string;
  title: string;
  answer: string[];
  notes: string[];
  level: number;
  runs: RunReport[];
  /** The one that moved most is first. */
  shared: Omit<SharedQuantity, "quantities">[];
}

export interface NamedAnalysis {
  name: string;
  analysis: Analysis;
  /** Equal for runs that were fitted to the same table. */
  tableId?: string;
}

/** A smaller shift, in posterior standard deviations, is reported as none. */
const MIN_SHIFT = 0.1;

export function formatShift(shift: number): string {
  return formatToDecimalExponent(shift, shift < 10 ? -2 : 0);
}

async function createRunReport({ name, analysis }: NamedAnalysis): Promise<RunReport> {
  const { verdict, loo, findings } = await getModelConclusions(analysis);
  const getExtent = (field: "rhat" | "essBulk" | "essTail"): number[] =>
    extent(analysis.judged.map((quantity) => analysis.getSummary(quantity)[field]));
  return {
    name,
    description: Object.values(describeAnalysis(analysis)).filter(Boolean).join(" · "),
    verdict,
    maxRhat: getExtent("rhat")[1],
    minEssBulk: getExtent("essBulk")[0],
    minEssTail: getExtent("essTail")[0],
    loo,
    findings,
    quantities: analysis.reported.map((quantity) => reportQuantity(analysis, quantity)),
  };
}

function formatLargestShift(shared: SharedQuantity[]): string {
  if (shared.length === 0) return "The runs have no quantity in common.";
  const [{ name, shift }] = shared;
  if (shift < MIN_SHIFT) return `No shared quantity's median moved by ${MIN_SHIFT} posterior standard deviations.`;
  const distance = Number.isFinite(shift) ? ` by ${formatShift(shift)} posterior standard deviations` : "";
  if (shared.length === 1) return `The only shared quantity, ${name}, moved${distance}.`;
  return `Of ${formatCount(shared.length, "shared quantity", "shared quantities")}, ${name} moved most${distance && `,${distance}`}.`;
}

/** Predictions are compared among the analyses that ask for leave-one-out. All have the same level. */
export async function createComparisonReport(
  runs: NamedAnalysis[],
  comparesPredictions: boolean,
): Promise<{ report: ComparisonReport; shared: SharedQuantity[] }> {
  const reports: RunReport[] = [];
  for (const run of runs) reports.push(await createRunReport(run));
  const validated = await Promise.all(
    runs
      .filter(({ analysis }) => analysis.summary.loo)
      .map(async (run) => ({ ...run, loo: await run.analysis.crossValidate() })),
  );
  const ranking = validated.length > 1 ? rankPredictions(validated) : undefined;
  reports.filter(({ loo }) => loo).forEach((report, index) => Object.assign(report, ranking?.differences[index]));

  const { shared, incomparableNames } = listSharedQuantities(runs.map(({ analysis }) => analysis));
  const listNames = (predicate: (report: RunReport) => boolean): string =>
    formatList(reports.filter(predicate).map(({ name }) => quoteText(name)));
  const untrustedNames = listNames(({ verdict }) => verdict.health === "error");
  const unvalidatedNames = comparesPredictions && listNames(({ loo }) => !loo);
  const answer = [
    untrustedNames && `Do not trust this comparison yet: there are serious problems in ${untrustedNames}.`,
    ...(ranking?.sentences ?? []),
    formatLargestShift(shared),
  ];
  const notes = [
    ...(ranking?.notes ?? []),
    unvalidatedNames &&
      `There is no log-likelihood by row for ${unvalidatedNames}, so leave-one-out does not cover ${reports.filter(({ loo }) => !loo).length > 1 ? "them" : "it"}.`,
    incomparableNames.length > 0 &&
      `Left out, since the models state them on different scales: ${formatList(incomparableNames)}.`,
  ];
  const isText = (text: string | false): text is string => Boolean(text);
  return {
    report: {
      version: VERSION,
      title: reports.length === 2 ? `${reports[0].name} vs ${reports[1].name}` : `Comparison of ${reports.length} runs`,
      answer: answer.filter(isText),
      notes: notes.filter(isText),
      level: runs[0].analysis.summary.level,
      runs: reports,
      shared: shared.map(({ name, shift, widthRatio }) => ({ name, shift, widthRatio })),
    },
    shared,
  };
}

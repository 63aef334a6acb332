import type { ByteSource } from "../../source";
import { BlockColumns } from "../block-columns";
import { createSummaryPlan, type ScanPlan } from "../plan";
import { BlockReader } from "../scanner/blocks";
import { RunningStatistics } from "./running-statistics";
import { parseSummaryLabel, type Statistic, type SummaryLabel } from "./summary-labels";

export interface SummaryRow {
  line: number;
  /** Empty if the row has none. */
  label: string;
  /** `outdated`: left out, though its value is not the statistic. `kept`: labelled like a summary, but read as data. */
  status: "current" | "outdated" | "kept";
}

interface Candidate extends Omit<SummaryRow, "status"> {
  bytes: [from: number, to: number];
  nextLine: number;
  parsed?: SummaryLabel;
  /** Whether its label is that of the row above with a suffix, as benchmark tools write it. */
  extendsLabel: boolean;
  /** For each numeric column in which it has a value: whether that is the statistic. */
  matches: boolean[];
  /** Whether an analysed column has the statistic. */
  isCurrent: boolean;
  /** What follows its run of candidates. */
  closes?: "block" | "table";
}

/** A label with this many mismatches more than matches names a group, and is not tested further. */
const MAX_MISMATCHES = 20;
export const MAX_UNLABELLED_ROWS = 10;
const UNLABELLED_STATISTICS: Statistic[] = ["sum", "mean", "spread"];

/** The rows that summarize other rows. Each pass that finds a candidate to be data changes the statistics for the next. */
export function findSummaryRows(
  source: ByteSource,
  plan: ScanPlan,
): (SummaryRow & Pick<Candidate, "bytes" | "nextLine">)[] {
  const dataLines = new Set<number>();
  const groupLabels = new Set<string>();
  const kept: Candidate[] = [];
  for (;;) {
    const runs = collectRuns(source, plan, dataLines, groupLabels);
    const scores = new Map<string, { count: number; balance: number }>();
    for (const run of runs) {
      for (const [index, { label, isCurrent, closes, extendsLabel, parsed }] of run.entries()) {
        const score = scores.get(label) ?? { count: 0, balance: 0 };
        // An average is often met by chance, and a sum hardly ever.
        const weight = extendsLabel || (isCurrent && parsed?.statistic === "sum") ? 3 : isCurrent || closes ? 1 : -3;
        scores.set(label, {
          count: score.count + 1,
          balance: score.balance + (label === run[index - 1]?.label ? -3 : weight),
        });
      }
    }
    const isScattered = ({ label }: Candidate): boolean => {
      const { count, balance } = scores.get(label) ?? { count: 0, balance: 0 };
      return label !== "" && count > 1 && balance < 0;
    };
    // Names first: while their rows are held out, no total above them can match.
    const allScattered = runs.flat().filter(isScattered);
    const names = allScattered.filter(({ parsed }) => !parsed?.isExplicit);
    const scattered = names.length > 0 ? names : allScattered;
    const summaries = runs.flatMap((run) => selectSummaries(run.filter((candidate) => !isScattered(candidate))));
    const accepted = new Set(summaries);
    const rejected = runs.flat().filter((candidate) => !accepted.has(candidate));
    kept.push(...rejected.filter((row) => row.parsed?.isExplicit && !isScattered(row)));
    // A closing row is judged again once the rows above it are known.
    const inner = rejected.filter(({ closes }) => closes !== "table");
    const decided = scattered.length > 0 ? scattered : inner.length > 0 ? inner : rejected;
    if (decided.length === 0 || (summaries.length === 0 && decided.length === rejected.length)) {
      const getStatus = (row: Candidate): SummaryRow["status"] =>
        !accepted.has(row) ? "kept" : row.parsed?.isExplicit && !row.isCurrent ? "outdated" : "current";
      return [
        ...summaries,
        ...new Map(
          kept.filter((row) => !summaries.some(({ line }) => line === row.line)).map((row) => [row.line, row]),
        ).values(),
      ].map((row) => ({
        line: row.line,
        label: row.label,
        status: getStatus(row),
        bytes: row.bytes,
        nextLine: row.nextLine,
      }));
    }
    for (const { label } of scattered) groupLabels.add(label);
    for (const { line } of decided) dataLines.add(line);
  }
}

/** The summaries in a run of adjacent candidates: those with evidence of their own, and the rest of their block. */
function selectSummaries(run: Candidate[]): Candidate[] {
  const isVerified = ({ matches }: Candidate): boolean => matches.length > 0 && matches.every(Boolean);
  const first = run.findIndex((candidate) => {
    const { parsed, closes, isCurrent, extendsLabel } = candidate;
    if (extendsLabel || (parsed?.isExplicit && (closes || isCurrent || parsed.statistic === "sum"))) return true;
    const isSubtotal = parsed?.statistic === "sum" && !/^all$/i.test(candidate.label);
    return isVerified(candidate) && (closes === "table" || isSubtotal || run.filter(isVerified).length > 1);
  });
  if (first < 0) return [];
  return run.filter(
    (candidate, index) =>
      (index >= first && (candidate.parsed !== undefined || candidate.extendsLabel)) ||
      isVerified(candidate) ||
      (index > first && candidate.closes),
  );
}

/** Streams the table, and tests each row that may be a summary against the rows above it. */
function collectRuns(
  source: ByteSource,
  original: ScanPlan,
  dataLines: Set<number>,
  groupLabels: Set<string>,
): Candidate[][] {
  const plan = createSummaryPlan(original);
  const { layout } = plan;
  const block = new BlockReader(source, layout.separator, layout.data);
  const columns = new BlockColumns(plan, block);
  const createStatistics = (): RunningStatistics[] => plan.numbers.map(() => new RunningStatistics());
  const all = createStatistics();
  const mismatches = new Map<string, number>();
  const runs: Candidate[][] = [];
  let [section, run] = [createStatistics(), [] as Candidate[]];
  let [previousEnd, previousLabel, rowIndex] = [layout.data.from, "", 0];
  let leading: { candidate: Candidate; cell: Cell } | undefined;
  const closingFrom = (layout.roles?.rowCount ?? 0) - MAX_UNLABELLED_ROWS;
  const lastBlockFrom = (layout.roles?.rowCount ?? 0) - (layout.roles?.lastBlockRowCount ?? 0);

  while (block.next()) {
    columns.load();
    for (let row = 0; row < columns.size; row++, rowIndex++) {
      const bytes = columns.getBytes(row);
      const isAfterGap = bytes[0] !== previousEnd && !layout.isDoubleSpaced;
      previousEnd = bytes[1];
      const line = columns.lines[row];
      const getCell = (column: number): Cell => ({
        value: columns.numbers[column][row],
        text: columns.getText(row, plan.numbers[column].field),
      });
      let label = columns.findSummaryLabel(row);
      const firstText = run.length > 0 ? columns.getText(row, layout.columns[0].field) : "";
      // Such as "BM_sort_cv" and "95% CI", which only follow other summaries.
      if (
        (firstText.startsWith(`${previousLabel}_`) && run.at(-1)?.extendsLabel) ||
        (/^[\d.]+ ?%/.test(firstText) && parseSummaryLabel(firstText))
      )
        label = firstText;
      const isSetApart =
        rowIndex >= closingFrom &&
        all[0].n > 2 &&
        (columns.lacksLabel(row) ||
          (layout.columns.every(({ numeric }) => numeric) &&
            lastBlockFrom >= closingFrom &&
            (rowIndex === lastBlockFrom || run.length > 0)));
      // A spreadsheet's sum directly under a column of numbers has too many digits to match by chance.
      const isBareSum =
        rowIndex === closingFrom + MAX_UNLABELLED_ROWS - 1 &&
        layout.columns.every(({ numeric }) => numeric) &&
        all[0].n > 3 &&
        all[0].min > 0 &&
        (all[0].sum >= 100 || !Number.isInteger(all[0].max));
      if (label === undefined && (isSetApart || isBareSum)) label = "";
      const hasValue = plan.values.some((column) => !Number.isNaN(columns.numbers[column][row]));
      if (label !== undefined && (hasValue || label !== "") && !dataLines.has(line) && !groupLabels.has(label)) {
        const parsed = parseSummaryLabel(label);
        const statistics = parsed ? [parsed.statistic] : isSetApart ? UNLABELLED_STATISTICS : (["bareSum"] as const);
        // A constant, such as a year, equals its own average in every row.
        const tested = [...plan.numbers.keys()].filter(
          (column) =>
            !Number.isNaN(columns.numbers[column][row]) &&
            (all[column].isVarying() || columns.numbers[column][row] !== all[column].min),
        );
        const matches = tested.map((column) =>
          statistics.some((statistic) => isStatistic(getCell(column), statistic, [all[column], section[column]])),
        );
        if (run.length === 0 && row > 0) previousLabel = columns.getText(row - 1, layout.columns[0].field);
        const extendsLabel = previousLabel !== "" && label.startsWith(`${previousLabel}_`);
        const isCurrent = !hasValue || matches.some((isMatch, index) => isMatch && plan.values.includes(tested[index]));
        const candidate = {
          line,
          nextLine: columns.getNextLine(row),
          label,
          bytes,
          parsed,
          extendsLabel,
          matches,
          isCurrent,
        };
        if (rowIndex === 0) leading = { candidate, cell: getCell(0) };
        if (run.push(candidate) === 1) runs.push(run);
        mismatches.set(label, (mismatches.get(label) ?? 0) + (isCurrent || extendsLabel || isAfterGap ? -1 : 1));
        if (label !== "" && (mismatches.get(label) ?? 0) > MAX_MISMATCHES) groupLabels.add(label);
        continue;
      }
      if (isAfterGap) for (const candidate of run) candidate.closes = "block";
      if (isAfterGap || run.length > 0) [section, run] = [createStatistics(), []];
      for (let column = 0; column < all.length; column++) {
        all[column].add(columns.numbers[column][row]);
        section[column].add(columns.numbers[column][row]);
      }
      if (row === columns.size - 1) previousLabel = columns.getText(row, layout.columns[0].field);
    }
  }
  // A table of nothing but statistics is what the user means to analyse.
  if (all.every(({ n }) => n === 0)) return [];
  for (const candidate of run) candidate.closes = "table";
  // Official statistics often put the total first.
  if (leading?.candidate.parsed?.statistic === "sum" && all[0].n > 1 && isStatistic(leading.cell, "bareSum", [all[0]]))
    Object.assign(leading.candidate, { isCurrent: true, matches: [true] });
  return runs;
}

interface Cell {
  value: number;
  text: string;
}

function isStatistic(cell: Cell, statistic: Statistic | "bareSum", scopes: RunningStatistics[]): boolean {
  return scopes.some((rows) => {
    const isSum = rows.n > 0 && rows.sum !== 0 && isEqualAsDisplayed(cell, rows.sum, statistic === "sum" ? rows.n : 0);
    if (statistic === "bareSum" || (statistic === "sum" && isSum)) return isSum;
    return rows.n > 1 && rows.listValues(statistic).some((value) => isEqualAsDisplayed(cell, value, 0));
  });
}

/** Equal to the digits displayed. A sum of `termCount` values may also be off by their rounding, up to 1%. */
function isEqualAsDisplayed({ value, text }: Cell, expected: number, termCount: number): boolean {
  // The unit of the last digit: 0.01 for "1,234.50", 1 for "1,234" and 100 for "1.2e3".
  const digits = Number(text.replace(/[eE][-+−]?\d+/, "").replace(/\D/g, ""));
  const unit = digits > 0 ? Math.abs(value) / digits : 0;
  const tolerance = Math.min(Math.sqrt(termCount) * unit, Math.abs(expected) / 100);
  return Math.abs(value - expected) <= Math.max(unit / 2, tolerance) + 1e-9 * Math.abs(expected);
}

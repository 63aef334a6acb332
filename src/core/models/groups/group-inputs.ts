import { InputError } from "../../errors";
import { DATA_STREAM, createRandomStream } from "../../math/random";
import type { AnalysisRequest } from "../../spec/request";
import { getColumnTitle } from "../../io/csv/structure/columns";
import type { Column, Layout } from "../../io/csv/structure/layout";
import type { FactorColumn, NumericColumn } from "../../data/data-frame";
import type { FrameColumnSelection, FrameSelection } from "../../io/csv/plan";
import type { FrameTable } from "../../io/csv/read-frame";
import type { GroupedTable } from "../../io/csv/read-table";
import {
  findFirstInvalidValue,
  type DataRequirements,
  PLOTTED_VALUES,
  type GroupObservations,
  createGroupObservations,
} from "../../data/group-observations";
import { LineError } from "../../io/source";
import { formatList, normalizeName, quoteText } from "../../text/text";
import { makeNamesUnique } from "../../text/unique-names";
import type { Group } from "./group-data";
import type { RawData } from "./prepare-groups";

// Each way of giving data, turned into groups.

function createGroup(label: string, sample: GroupObservations): Group {
  const { n, mean, sumSquaredDeviations: squares } = sample.tally;
  return { label, n, mean, sumSquaredDeviations: squares, sample };
}

export function convertTableToRawData({ groups, account }: GroupedTable): RawData {
  const { columns, minus, by } = account;
  const titles = columns.map(({ title }) => title);
  const ordered = by.length > 0 ? groups : groups.toSorted((a, b) => a.column - b.column);
  // Two columns may share a name, and "a:b" with "c" spells the same as "a" with "b:c".
  const names = makeNamesUnique(
    ordered.map(({ labels, column }) => [...labels, ...(titles.length > 1 ? [titles[column]] : [])].join(":")),
  );
  return {
    subject: (titles.length > 1 ? "the values" : titles[0]) + (minus === undefined ? "" : ` − ${minus}`),
    groups: ordered.map(({ labels: _, column, ...sample }, index) => ({
      ...createGroup(names[index], sample),
      field: columns[column].field,
    })),
    grouped: by.length > 0 || titles.length > 1,
    table: account,
  };
}

export function convertValuesToRawData(values: ArrayLike<number>, subject: string, needs: DataRequirements): RawData {
  if (values.length === 0) throw new InputError("There are no numbers to analyse. Give at least two.");
  const doubles = Float64Array.from(values);
  const impossible = findFirstInvalidValue(doubles, needs);
  if (impossible) throw new InputError(`At number ${impossible.index + 1} of ${subject}, ${impossible.problem}`);
  // Line 0 says that a value stands on no line.
  return {
    subject,
    groups: [createGroup("", createGroupObservations(doubles, new Int32Array(doubles.length), needs, PLOTTED_VALUES))],
    grouped: false,
  };
}

export function simulateRawData(
  { n, mu, sigma }: NonNullable<AnalysisRequest["simulate"]>,
  seed: number,
  needs: DataRequirements,
): RawData {
  const random = createRandomStream(seed, DATA_STREAM);
  const values = new Float64Array(n).map(() => mu + sigma * random.normal());
  return {
    ...convertValuesToRawData(values, "the simulated values", needs),
    truth: needs.logs ? undefined : { mu, sigma, sigma2: sigma * sigma },
  };
}

function requireDistinctLabels(groups: Group[], noun: string): void {
  const repeated = groups.find(({ label }, index) => groups.findIndex((other) => other.label === label) < index);
  if (repeated)
    throw new InputError(`Two ${noun} are named ${quoteText(repeated.label)}. Give each group its own name.`);
}

/** Successes out of `total` trials or, for a rate, events in an exposure of `total`. */
export function convertCountsToRawData(counts: NonNullable<AnalysisRequest["counts"]>, isRate: boolean): RawData {
  if (counts.length === 0) throw new InputError("There are no counts to analyse. Give a count and its total.");
  const grouped = counts.length > 1;
  const groups = counts.map(({ name, count, total }, index): Group => {
    const [label, mean] = [grouped ? name || String(index + 1) : "", count / total];
    if (isRate) return { label, n: 1, mean, sumSquaredDeviations: 0, denominator: total };
    if (count <= total && Number.isInteger(total))
      return { label, n: total, mean, sumSquaredDeviations: count * (1 - mean) };
    throw new InputError(
      `${count} of ${total} cannot be successes out of trials. For events in an exposure, use the poisson model.`,
    );
  });
  requireDistinctLabels(groups, "counts");
  return { subject: (!grouped && counts[0].name) || (isRate ? "events" : "successes"), groups, grouped };
}

export function convertSummariesToRawData(summaries: NonNullable<AnalysisRequest["summaries"]>): RawData {
  if (summaries.length === 0)
    throw new InputError("There are no summary statistics to analyse. Give n, the mean and the sd.");
  const grouped = summaries.length > 1;
  const groups = summaries.map(({ name, n, mean, sd }, index) => ({
    label: grouped ? name || String(index + 1) : "",
    n,
    mean,
    // A square that underflows must not pass for no spread at all.
    sumSquaredDeviations: (n - 1) * (sd > 0 ? Math.max(sd * sd, 1e-300) : 0),
  }));
  requireDistinctLabels(groups, "summaries");
  return { subject: (!grouped && summaries[0].name) || "the values", groups, grouped };
}

const SUMMARY_NAMES = [
  ["n", "count", "size"],
  ["mean", "average", "avg"],
  ["sd", "std", "stdev", "stddev", "stddev_samp"],
];

/** The column of a table of summaries that holds `statistic`, under any of its usual names. */
export function findStatisticColumn({ columns }: Layout, statistic: string, fileName: string): Column {
  const names = SUMMARY_NAMES.find(([first]) => first === statistic);
  const found = columns.find(({ name }) => names?.includes(normalizeName(name)));
  if (found) return found;
  const titles = formatList(
    columns.map((column) => quoteText(getColumnTitle(column))),
    12,
  );
  throw new InputError(`${fileName} needs columns named n, mean and sd, and has no ${statistic}. It has ${titles}.`);
}

/** What to read from a table of summaries. Its label is its first other column, one of text for choice. */
export function selectSummaryColumns(layout: Layout, fileName: string): FrameSelection {
  const { columns } = layout;
  const statistics = SUMMARY_NAMES.map(([statistic]) => findStatisticColumn(layout, statistic, fileName));
  const others = columns.filter((column) => !statistics.includes(column));
  const label = others.find(({ numeric }) => !numeric) ?? others.find(({ name }) => name) ?? others.at(0);
  const selected = statistics.map(({ name }, index): FrameColumnSelection => ({
    name,
    key: SUMMARY_NAMES[index][0],
    type: "numeric",
  }));
  return { columns: label ? [...selected, { name: getColumnTitle(label), key: "label", type: "factor" }] : selected };
}

export function convertSummaryTableToRawData({ frame, account }: FrameTable, fileName: string): RawData {
  const [sizes, means, sds] = SUMMARY_NAMES.map(([key]) => (frame.columns.get(key) as NumericColumn).values);
  const labels = frame.columns.get("label") as FactorColumn | undefined;
  const summaries = Array.from(sizes, (n, row) => {
    if (!(Number.isInteger(n) && n >= 1 && sds[row] >= 0))
      throw new LineError(
        fileName,
        frame.sourceLines[row],
        "n must be a whole number from 1, and sd cannot be negative.",
      );
    return { name: labels?.levels[labels.codes[row]], n, mean: means[row], sd: sds[row] };
  });
  return { ...convertSummariesToRawData(summaries), table: account };
}

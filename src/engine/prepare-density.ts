import type { NumericColumn } from "../core/data/data-frame";
import { InputError } from "../core/errors";
import { sortFindingsBySeverity } from "../core/finding";
import { collectReadFindings } from "../core/io/csv/read-findings";
import type { FrameTable } from "../core/io/csv/read-frame";
import { LIMITS } from "../core/limits";
import { evaluateAdaptiveGrid } from "../core/models/custom-density/custom-grid";
import { type CustomDensity, listSummedNames, parseCustomDensity } from "../core/models/custom-density/log-density";
import type { PreparedRun } from "../core/results/run";
import type { DensitySpec } from "../core/spec/analysis-spec";
import { formatInteger } from "../core/text/text";
import { getLayoutHints, readDataFrame, type Reader } from "./table-files";

const TERMS_PER_MS = 50_000;

/** The log density, with the columns that it sums over. */
async function readDensity(
  reader: Reader,
  { data, model }: DensitySpec,
): Promise<{ density: CustomDensity; table?: FrameTable }> {
  if (!data) return { density: parseCustomDensity(model) };
  const { file, where, rows } = data;
  let density!: CustomDensity;
  const hints = getLayoutHints({ ...data, columns: listSummedNames(model) });
  const table = await readDataFrame(reader, file, hints, (layout) => {
    density = parseCustomDensity(
      { ...model, file },
      layout.columns.map(({ name }) => name),
    );
    return { columns: [...density.columns.keys()].map((name) => ({ name, type: "numeric" })), where, rows };
  });
  for (const [name, column] of table.frame.columns) density.columns.set(name, (column as NumericColumn).values);
  return { density, table };
}

/** Evaluates a typed log density on a grid, over the rows of a file if it has a sum. */
export async function prepareDensity(reader: Reader, spec: DensitySpec): Promise<PreparedRun> {
  const { density, table } = await readDensity(reader, spec);
  const rowCount = table?.rowCount ?? 1;
  if (rowCount > LIMITS.summedRows) {
    throw new InputError(
      `A log density can sum over ${formatInteger(LIMITS.summedRows)} rows, and there are ${formatInteger(rowCount)}. Filter the rows, or write it in terms of their totals.`,
    );
  }
  const { grid, finding } = await evaluateAdaptiveGrid(density, (job) => {
    const taskCount = job.xs.length;
    const milliseconds = (taskCount * job.ys.length * rowCount) / TERMS_PER_MS;
    return reader.pool.run("gridLine", job, { taskCount, milliseconds, activity: "Evaluating the density" });
  });
  const parameterNames = density.params.map(({ name }) => name);
  const readFindings = table && spec.data ? collectReadFindings(table.account, spec.data.file) : [];
  return {
    title: `Posterior of ${parameterNames.join(" and ")}`,
    prepared: { kind: "density", grid, parameterNames },
    findings: sortFindingsBySeverity([finding, ...readFindings]),
  };
}

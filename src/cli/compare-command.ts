import type { Command } from "commander";
import { InputError } from "../core/errors";
import type { ComparisonFormat } from "../core/format/comparison";
import type { ComparisonReport } from "../core/results/comparison/comparison-report";
import { listComparisonTables } from "../core/results/comparison/comparison-tables";
import { applyComparisonSettings, type ComparisonRequest } from "../core/spec/comparison-request";
import { listRequestPaths } from "../core/spec/saved";
import { parsePlainNumber } from "../core/spec/typed-number";
import { formatJson } from "../core/text/control-characters";
import { formatInteger, formatList } from "../core/text/text";
import { runComparison } from "../engine/comparison";
import {
  exportComparison,
  listComparisonInputs,
  openRuns,
  splitMixedRun,
  validateComparisonTargets,
} from "../engine/comparison-files";
import { expandWildcards } from "../engine/wildcards";
import { validateWritePath } from "../engine/write-file";
import { addOutputOptions, listExportTargets, type OutputOptions } from "./output";
import { createProgressLine } from "./progress-line";
import { formatLines, formatTextTable } from "./text-report";

interface CompareOptions extends OutputOptions {
  loo: boolean;
  commonRows?: boolean;
  level?: number;
  name?: string[];
  split?: boolean;
  allowChanged?: boolean;
}

const MAX_PRINTED_QUANTITIES = 40;
const OUTPUT_FLAGS = ["--json", "--strict", "--save-summary", "--html", "--save", "--force"];

async function formatTextComparison(report: ComparisonReport): Promise<string> {
  const { runs, answer, notes, shared } = report;
  const findingLines = runs.flatMap(({ name, findings }) =>
    findings.map(({ severity, code, message }) => `${name}: ${severity} [${code}] ${message}`),
  );
  const truncationNote =
    shared.length > MAX_PRINTED_QUANTITIES
      ? `These are the ${MAX_PRINTED_QUANTITIES} of ${formatInteger(shared.length)} shared quantities that moved most. --json and --save-summary give all.`
      : undefined;
  const blocks = [
    formatLines(runs.map(({ name, description }) => `${name}: ${description}`)),
    formatLines(answer),
    formatLines(findingLines),
    ...(await Promise.all(listComparisonTables(report, MAX_PRINTED_QUANTITIES).map(formatTextTable))),
    formatLines([truncationNote, ...notes]),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

/** Runs a comparison, writes its exports and prints its report. `protectedFiles` are never replaced. */
export async function runComparisonCommand(
  request: ComparisonRequest,
  options: OutputOptions,
  protectedFiles: string[] = [],
): Promise<void> {
  if (options.classicTests ?? options.compareMethods ?? options.sensitivity ?? options.gibbsSteps)
    throw new InputError(
      "A comparison has no classic tests, methods, sensitivity or Gibbs steps. Ask for them in one run.",
    );
  const targets = listExportTargets(options);
  for (const { path } of targets) validateWritePath(path, protectedFiles);
  validateComparisonTargets(
    targets,
    request.runs.flatMap((run) => listRequestPaths(run.request)),
    options,
  );
  const progress = createProgressLine();
  try {
    const comparison = await runComparison(request, { onProgress: progress.show });
    validateComparisonTargets(targets, listComparisonInputs(comparison), options);
    for (const { format, path } of targets)
      await exportComparison(comparison, format as ComparisonFormat, path, options);
    progress.clear();
    const { report } = comparison;
    process.stdout.write(options.json ? formatJson(report) : await formatTextComparison(report));
    if (options.strict && report.runs.some(({ findings }) => findings.some(({ severity }) => severity === "error")))
      process.exitCode = 1;
  } finally {
    progress.clear();
  }
}

async function compareSources(sources: string[], options: CompareOptions): Promise<void> {
  const { loo, commonRows, level, name: names = [], split, allowChanged } = options;
  const { request, changed } = split
    ? { request: { runs: await splitMixedRun(sources) }, changed: [] }
    : await openRuns(sources);
  if (changed.length > 0 && !allowChanged) {
    throw new InputError(
      `The data in ${formatList(changed)} have changed since the analysis was saved, so the numbers would differ. Add --allow-changed to compare the runs on the data as they are now.`,
    );
  }
  if (names.length > request.runs.length)
    throw new InputError(`There are ${names.length} names for ${request.runs.length} runs. Give --name once for each.`);
  const runs = request.runs.map((run, index) => ({ ...run, name: names[index] ?? run.name }));
  const settings = { loo: loo ? undefined : false, commonRows, level };
  await runComparisonCommand(
    applyComparisonSettings({ ...request, runs }, settings),
    options,
    expandWildcards(sources),
  );
}

export function addCompareCommand(program: Command): void {
  const command = program
    .command("compare")
    .description("set runs side by side, and tell which predicts better")
    .argument("<runs...>", "each a saved analysis, a file of draws, or a quoted wildcard for a run's chain files")
    .option(
      "--name <name>",
      "a run's name; repeat it in the order of the runs",
      (name: string, names: string[] = []) => [...names, name],
    )
    .option("--common-rows", "refit the models on the rows that all of them can use")
    .option("--no-loo", "compare only the quantities, and not the predictions")
    .option("--split", "the files were taken for one run: compare the sets that they fall into")
    .option("--level <p>", "probability of the intervals (default: the first run's)", (text) => parsePlainNumber(text))
    .option("--allow-changed", "run even if the data of a saved analysis have changed")
    .action(compareSources);
  addOutputOptions(command, false, OUTPUT_FLAGS);
}

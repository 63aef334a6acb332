import { extname } from "node:path";
import { type Command, Option } from "commander";
import { InputError } from "../core/errors";
import { listRequestPaths } from "../core/spec/saved";
import { formatJson } from "../core/text/control-characters";
import { parsePlainNumber } from "../core/spec/typed-number";
import {
  type AnalysisRequest,
  computeReportSections,
  createReport,
  type ExportFormat,
  exportToFile,
  getSectionFields,
  Session,
} from "../index";
import { type ExportTarget, validateExportTargets } from "../engine/export-targets";
import { validateWritePath } from "../engine/write-file";
import { createProgressLine } from "./progress-line";
import { formatLines, formatTextTable, formatTextReport } from "./text-report";

export interface OutputOptions {
  json?: boolean;
  strict?: boolean;
  classicTests?: boolean;
  compareMethods?: boolean;
  sensitivity?: boolean;
  gibbsSteps?: string;
  saveSummary?: string;
  saveDraws?: string;
  saveMethods?: string;
  html?: string;
  save?: string;
  force?: boolean;
}

/** With `onlyFlags`, the command takes no other output option. */
export function addOutputOptions(command: Command, forModels: boolean, onlyFlags?: string[]): Command {
  const modelOptions = [
    ["--compare-methods", "add the four methods, each against the exact posterior"],
    ["--sensitivity", "add the answer under the other priors"],
    ["--gibbs-steps <n>", "add the first n Gibbs iterations, worked out"],
  ];
  const options = [
    ["--json", "print the report as JSON"],
    ["--strict", "exit with 1 if there is a finding of severity error"],
    ["--classic-tests", "add Geweke, Heidelberger–Welch and Raftery–Lewis for each chain"],
    ...(forModels ? modelOptions : []),
    ["--save-summary <file>", "write the summary as .csv, .md, .tex or .json"],
    ["--save-draws <file>", "write the kept draws as a draws_df CSV"],
    ["--save-methods <file>", "write a methods paragraph"],
    ["--html <file>", "write the view as one page that works offline"],
    ["--save <file>", "write a saved analysis, *.posterior.json"],
    ["--force", "let an export replace a file that is not an earlier export of its kind"],
  ];
  for (const [flags, help] of options) {
    if (onlyFlags?.includes(flags.split(" ")[0]) !== false)
      command.addOption(new Option(flags, help).helpGroup("Output:"));
  }
  return command;
}

const SUMMARY_FORMATS: Record<string, ExportFormat> = {
  ".csv": "csv",
  ".md": "markdown",
  ".tex": "latex",
  ".json": "json",
};

export function listExportTargets({ saveSummary, saveDraws, saveMethods, html, save }: OutputOptions): ExportTarget[] {
  const summaryFormat = saveSummary === undefined ? "csv" : SUMMARY_FORMATS[extname(saveSummary).toLowerCase()];
  if (!summaryFormat)
    throw new InputError("--save-summary takes its format from the file's name. End it in .csv, .md, .tex or .json.");
  // The saved analysis is first, since it alone can be refused for its inputs.
  const paths = { analysis: save, [summaryFormat]: saveSummary, draws: saveDraws, methods: saveMethods, html };
  if (Object.values(paths).includes("-"))
    throw new InputError("An export is written to a file, not to standard output. Give a file's name instead of -.");
  return Object.entries(paths).flatMap(([format, path]) =>
    path === undefined ? [] : { format: format as ExportFormat, path },
  );
}

/** Runs a request, writes its exports and prints its report. `savedFile` is an input too, for `run`. */
export async function runAnalysisCommand(
  request: AnalysisRequest,
  options: OutputOptions,
  savedFile?: string,
): Promise<void> {
  const targets = listExportTargets(options);
  const validateTargets = (inputs: string[]): void => {
    validateExportTargets(targets, inputs, options);
    for (const { format, path } of targets)
      if (savedFile && format !== "analysis") validateWritePath(path, [savedFile]);
  };
  validateTargets(listRequestPaths(request));
  const progress = createProgressLine();
  const session = new Session({ onProgress: progress.show });
  try {
    const gibbsSteps = options.gibbsSteps === undefined ? undefined : parsePlainNumber(options.gibbsSteps);
    const reportOptions = { ...options, gibbsSteps };
    const analysis = await session.analyze(request, reportOptions);
    const report = await createReport(analysis);
    const sections = computeReportSections(analysis, reportOptions);
    // Reading may have found further inputs, such as the chains of a CODA index.
    validateTargets(session.listInputs(request));
    for (const { format, path } of targets) await exportToFile(session, request, format, path, options);
    progress.clear();
    if (options.json) process.stdout.write(formatJson({ ...report, ...getSectionFields(sections) }));
    else {
      const sectionTexts = sections.map(async ({ table, lines = [] }) =>
        table ? formatTextTable(table) : formatLines(lines),
      );
      const blocks = [...(await formatTextReport(report, analysis)), ...(await Promise.all(sectionTexts))];
      process.stdout.write(`${blocks.join("\n\n")}\n`);
    }
    if (report.findings.some(({ code, severity }) => code === "slowdown" || (options.strict && severity === "error")))
      process.exitCode = 1;
  } finally {
    progress.clear();
  }
}

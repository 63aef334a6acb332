import { Command, CommanderError } from "commander";
import { InputError, toFailure } from "../core/errors";
import { formatChoice } from "./format-choice";
import { VERSION } from "../core/results/report";
import { escapeControlCharacters } from "../core/text/control-characters";
import { capitalizeText, formatList } from "../core/text/text";
import { openSavedComparison } from "../engine/comparison-files";
import { spareHelpers } from "../engine/pool";
import { openSaved } from "../engine/saved-files";
import { createFileError } from "../engine/sources";
import { addCompareCommand, runComparisonCommand } from "./compare-command";
import { addOptions, ANALYZE_OPTIONS, INSPECT_OPTIONS, buildRequestFromOptions } from "./options";
import { addOutputOptions, runAnalysisCommand, type OutputOptions } from "./output";
import { formatLines } from "./text-report";
import { validateOptionValues } from "./validate-option-values";

type Values = OutputOptions & Record<string, unknown>;

/** What the launcher, src/engine/launch.ts, has started. */
declare const earlyHelpers: typeof spareHelpers;
spareHelpers.push(...earlyHelpers);

const EXIT = { badInput: 2, internalError: 3 };

/** Commander's error, in the form of our own messages. */
function formatUsageError(text: string): string {
  const message = capitalizeText(text.replace(/^error: /, "").trim()).replace(/\.?\n\((.*)\)$/, ". $1");
  return `posterior-lens: ${escapeControlCharacters(message)}${/[.?]$/.test(message) ? "" : "."} --help shows the usage.\n`;
}

const program = new Command("posterior-lens")
  .description("Bayesian posteriors of a table's columns, and diagnostics of MCMC chains.")
  .version(VERSION)
  .configureOutput({ outputError: (text, write) => write(formatUsageError(text)) })
  .hook("preSubcommand", (_, command) => validateOptionValues(command, process.argv.slice(2)))
  .exitOverride();

const analyze = program
  .command("analyze")
  .description("the posterior of a column, exact and by simulation")
  .argument("[file]", "a table: text, .xlsx, Parquet, JSON, a directory of parts, or - for standard input")
  .action(async (file: string | undefined, values: Values) =>
    runAnalysisCommand(await buildRequestFromOptions(values, ANALYZE_OPTIONS, { file }), values),
  );
addOutputOptions(addOptions(analyze, ANALYZE_OPTIONS), true);

const inspect = program
  .command("inspect")
  .description("diagnose chains from Stan, JAGS, BEAST, PyMC or any table of draws")
  .argument("<files...>", "the run's files, or - for standard input")
  .action(async (chainFiles: string[], values: Values) =>
    runAnalysisCommand(await buildRequestFromOptions(values, INSPECT_OPTIONS, { chainFiles }), values),
  );
addOutputOptions(addOptions(inspect, INSPECT_OPTIONS), false);

addCompareCommand(program);

const run = program
  .command("run")
  .description("repeat a saved analysis or comparison")
  .argument("<file>", "a *.posterior.json file")
  .option("--allow-changed", "run even if the data have changed since it was saved")
  .action(async (file: string, values: Values) => {
    const comparison = await openSavedComparison(file);
    const { request, changed } = comparison ?? (await openSaved(file));
    if (changed.length > 0 && !values.allowChanged) {
      throw new InputError(
        `The data in ${formatList(changed)} have changed since ${file} was saved, so the numbers would differ. Add --allow-changed to run it on the data as they are now.`,
      );
    }
    if ("runs" in request) await runComparisonCommand(request, values, values.save === file ? [] : [file]);
    else await runAnalysisCommand(request, values, file);
  });
addOutputOptions(run, true);

function reportError(error: unknown): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.badInput;
  const { message, stack, choices = [] } = toFailure(error);
  const lines = [...(stack || message).split("\n"), ...choices.map((choice) => `  ${formatChoice(choice)}`)];
  process.stderr.write(`posterior-lens: ${formatLines(lines)}\n`);
  return stack === undefined ? EXIT.badInput : EXIT.internalError;
}

// A reader such as `head` may leave before the report ends.
process.stdout.on("error", (error: NodeJS.ErrnoException) =>
  process.exit(error.code === "EPIPE" ? undefined : reportError(createFileError("write", "the report", error))),
);
program.parseAsync().then(
  // Once the report is out, there is no need to wait while each thread frees its memory.
  () => process.stdout.write("", (error) => error || process.exit()),
  (error: unknown) => (process.exitCode = reportError(error)),
);

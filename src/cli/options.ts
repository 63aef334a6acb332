import { type Command, Option } from "commander";
import { InputError } from "../core/errors";
import { parseRequest } from "../core/spec/parse-request";
import { METHOD_IDS, MODEL_IDS, type AnalysisRequest, SEPARATORS } from "../core/spec/request";
import { parsePlainNumber as number } from "../core/spec/typed-number";
import {
  parseCountsOption,
  parseDecisionOption,
  parseDerivedOption,
  parseLineRange,
  parseParameterOption,
  parsePredictionOption,
  parseSimulationOption,
  parseSummaryOption,
} from "../core/spec/parse-options";
import { parsePriorOption } from "./prior-option";
import { applyFormatDefaults } from "../engine/formats/request-defaults";

interface RequestOption {
  field: keyof AnalysisRequest;
  flags: string;
  help: string;
  parse?(text: string): unknown;
  repeats?: boolean;
}

function defineOption(
  field: keyof AnalysisRequest,
  flags: string,
  help: string,
  parse?: RequestOption["parse"],
): RequestOption {
  return { field, flags, help, parse };
}

function defineRepeatedOption(...parts: Parameters<typeof defineOption>): RequestOption {
  return { ...defineOption(...parts), repeats: true };
}

const READING = [
  defineRepeatedOption("rows", "--lines <first-last>", "only these lines of the file", parseLineRange),
  defineOption("separator", "--separator <name>", `instead of the one found: ${SEPARATORS.join(", ")}`),
  defineOption("decimal", "--decimal <mark>", "instead of the one found: point or comma"),
  defineOption("header", "--header <line>", "the line with the column names, or 0 for none", number),
  defineOption("encoding", "--encoding <name>", "the file's encoding, such as shift_jis or windows-1251"),
];

const CHAINS = [
  defineOption(
    "burnIn",
    "--burn-in <n>",
    "rows dropped from each chain (default: 500 for a Markov chain; for a file, its format's rule)",
    number,
  ),
  defineRepeatedOption("excludeChains", "--exclude-chain <n>", "leave a chain out, counted from 1", number),
  defineRepeatedOption(
    "derive",
    "--derive <name=expr>",
    "a further quantity, computed draw by draw",
    parseDerivedOption,
  ),
];

const LOO = defineOption("loo", "--loo", "cross-validate by leaving out one row at a time (PSIS-LOO)");

const DECISIONS = [
  defineOption("level", "--level <p>", "probability of the intervals (default: 0.95)", number),
  defineOption("threshold", "--threshold <t>", "the value to compare with (default: 0)", number),
  defineOption("relevant", "--relevant <r>", "the smallest distance from it that matters", number),
  defineRepeatedOption(
    "decisions",
    "--decide <name=t[,r]>",
    "a threshold, and a relevant distance, for any one quantity",
    parseDecisionOption,
  ),
  defineOption("guarantee", "--guarantee <p>", "probability of the guaranteed value (default: 0.8)", number),
];

/** Options by their heading in the help. */
export const ANALYZE_OPTIONS: Record<string, RequestOption[]> = {
  Data: [
    defineRepeatedOption(
      "columns",
      "--column <c>",
      "a name, or a position from 1; repeat it for a group each (default: the only numeric column)",
    ),
    defineRepeatedOption("by", "--by <c>", "make groups from this column's labels; repeat it for every combination"),
    defineOption("baseline", "--baseline <group>", "the group that the others are compared with (default: the first)"),
    defineOption("where", "--where <expr>", "only the rows for which this holds, such as 'dose > 1 && site == \"A\"'"),
    defineOption("minus", "--minus <c>", "subtract this column, row by row (paired data)"),
    defineOption("success", "--success <label>", "in a column of two labels, the one that counts as 1"),
    defineRepeatedOption(
      "missing",
      "--missing <value>",
      "cells with this value are missing; none declares a suspected code a value",
    ),
    defineOption("percent", "--percent <rule>", "divide reads 12% as 0.12, and keep as 12"),
    defineOption("labelCase", "--label-case <rule>", "merge or keep labels that differ only in letter case"),
    defineOption("sheet", "--sheet <name>", "a workbook's sheet (default: the one with the named columns)"),
    ...READING,
  ],
  "Benchmark results": [
    defineOption("before", "--before <file>", "earlier results, compared with the file benchmark by benchmark"),
    defineOption(
      "maxSlowdown",
      "--max-slowdown <ratio>",
      "exit with 1 if a ratio of times is probably above this, such as 1.05",
      number,
    ),
  ],
  "Instead of a file": [
    defineRepeatedOption(
      "summaries",
      "--summary <[name=]n,mean,sd>",
      "summary statistics; repeat it for a group each",
      parseSummaryOption,
    ),
    defineRepeatedOption(
      "counts",
      "--counts <[name=]k/n>",
      "k of n trials, or with --model poisson k in an exposure n; repeat it for a group each",
      parseCountsOption,
    ),
    defineOption("summaryTable", "--summary-table <file>", "a table with the columns n, mean, sd and a label"),
    defineOption("simulate", "--simulate <n,mu,sigma>", "normal data made from the seed", parseSimulationOption),
    defineOption("logDensity", "--log-density <expr>", "a posterior of your own; sum(...) adds over the file's rows"),
    defineRepeatedOption(
      "params",
      "--param <name=lo,hi>",
      "one of its two parameters, with its range",
      parseParameterOption,
    ),
  ],
  Model: [
    defineOption(
      "model",
      "--model <name>",
      `${MODEL_IDS.join(", ")} (default: bernoulli for a 0/1 column, else normal)`,
    ),
    defineOption(
      "prior",
      "--prior <prior>",
      "reference (default), flat, conjugate:mu0=,kappa0=,alpha=,beta= or independent:mu0=,tau0=,alpha=,beta=; sigma=LO..HI may replace alpha and beta",
      parsePriorOption,
    ),
    defineOption("allowDependence", "--allow-dependence", "count correlated rows as fewer independent ones"),
    LOO,
  ],
  "Formula models": [
    defineOption(
      "formula",
      "--formula <formula>",
      "such as 'y ~ arm + x + (1 | subject)'; --by picks the factors to compare",
    ),
    defineRepeatedOption(
      "predict",
      "--predict <name=value,...>",
      "predict the response at these values",
      parsePredictionOption,
    ),
    defineOption("trials", "--trials <c>", "the column of trials (binomial model)"),
    defineOption("exposure", "--exposure <c>", "the column of exposures (Poisson or negative binomial model)"),
    defineOption("weights", "--weights <c>", "the column that says how many times each row stands"),
    defineOption("leftCensored", "--left-censored <expr>", "rows for which this holds give only an upper bound"),
    defineOption("rightCensored", "--right-censored <expr>", "rows for which this holds give only a lower bound"),
    defineOption("levels", "--levels <a,b,c>", "an ordinal response's labels, from lowest to highest", (text) =>
      text.split(","),
    ),
    defineOption("sigmaBy", "--sigma-by <c>", "a residual standard deviation for each level of this column"),
  ],
  Sampling: [
    defineOption("method", "--method <name>", `${METHOD_IDS.join(", ")} (default: gibbs)`),
    defineOption("start", "--start <variance>", "where the Gibbs chains start (default: overdispersed)", number),
    defineOption("chains", "--chains <n>", "number of chains (default: 4)", number),
    defineOption("draws", "--draws <n>", "kept draws per chain (default: 2500)", number),
    defineOption("thin", "--thin <n>", "store every n-th step (default: 1)", number),
    defineOption("seed", "--seed <n>", "the same seed gives the same draws (default: 1)", number),
    ...CHAINS,
  ],
  Decisions: [
    ...DECISIONS,
    defineOption("allPairs", "--all-pairs", "also compare every pair of groups"),
    defineOption("relevantRatio", "--relevant-ratio <f>", "the smallest ratio that matters, above 1", number),
    defineOption("bayesFactor", "--bayes-factor", "also weigh an effect against none"),
    defineOption("priorOdds", "--prior-odds <odds>", "prior odds of an effect (default: 1)", number),
  ],
};

export const INSPECT_OPTIONS: Record<string, RequestOption[]> = {
  Draws: [
    defineRepeatedOption("columns", "--column <c>", "list only this quantity or array; may be repeated"),
    defineOption("indexBy", "--index-by <rule>", "name InferenceData's elements by label (default) or position"),
    ...READING,
    ...CHAINS,
    LOO,
  ],
  Decisions: DECISIONS,
};

const getAttributeName = ({ flags }: RequestOption): string => new Option(flags).attributeName();

export function addOptions(command: Command, groups: Record<string, RequestOption[]>): Command {
  for (const [heading, options] of Object.entries(groups)) {
    for (const { flags, help, parse = String, repeats } of options) {
      const declared = new Option(flags, help).helpGroup(`${heading}:`);
      const collect = (text: string, before: unknown[] = []): unknown => {
        try {
          return repeats ? [...before, parse(text)] : parse(text);
        } catch (error) {
          throw error instanceof InputError ? new InputError(`${declared.long}: ${error.message}`) : error;
        }
      };
      command.addOption(declared.required ? declared.argParser(collect as (text: string) => unknown) : declared);
    }
  }
  return command;
}

export async function buildRequestFromOptions(
  values: Record<string, unknown>,
  groups: Record<string, RequestOption[]>,
  files: Partial<AnalysisRequest>,
): Promise<AnalysisRequest> {
  const options = Object.values(groups).flat();
  const given = options
    .map((declared) => [declared.field, values[getAttributeName(declared)]])
    .filter(([, value]) => value !== undefined);
  const getOptionLabel = (field: string): string =>
    options.find((declared) => declared.field === field)?.flags.split(" ")[0] ?? "a file";
  return parseRequest(await applyFormatDefaults({ ...files, ...Object.fromEntries(given) }), getOptionLabel);
}

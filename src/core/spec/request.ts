import * as v from "valibot";
import { LIMITS } from "../limits";
import { formatInteger } from "../text/text";

/** The models that need no formula. */
export const GROUP_MODEL_IDS = ["normal", "student", "lognormal", "bernoulli", "binomial", "poisson"] as const;
export const MODEL_IDS = [...GROUP_MODEL_IDS, "negbinomial", "ordinal"] as const;
export const METHOD_IDS = ["gibbs", "composition", "direct", "grid"] as const;
export const SEPARATORS = ["comma", "semicolon", "tab", "pipe", "spaces", "gaps", "none"] as const;
export const DECIMAL_MARKS = ["point", "comma"] as const;
const PERCENT_RULES = ["divide", "keep"] as const;
export const LABEL_CASES = ["merge", "keep"] as const;

const createNumberSchema = (predicate: (x: number) => boolean, what: string) =>
  v.pipe(v.number(`must be ${what}`), v.check(predicate, `must be ${what}`));
const finite = createNumberSchema(Number.isFinite, "a number");
const positive = createNumberSchema((x) => x > 0 && x < Infinity, "a number above 0");
const notNegative = createNumberSchema((x) => x >= 0 && x < Infinity, "a number, 0 or more");
const probability = createNumberSchema((x) => x > 0 && x < 1, "a probability between 0 and 1, such as 0.9");
const createIntegerSchema = (min: number, max: number) => {
  const message = `must be a whole number from ${formatInteger(min)} to ${formatInteger(max)}`;
  return v.pipe(v.number(message), v.integer(message), v.minValue(min, message), v.maxValue(max, message));
};
const text = v.string("must be text");
const createEnumSchema = <const T extends readonly string[]>(ids: T) =>
  v.picklist(ids, `must be one of ${ids.join(", ")}`);
const createListSchema = <T extends v.GenericSchema>(item: T) => v.array(item, "must be a list");
const defineField = <T extends v.GenericSchema>(schema: T, description: string) =>
  v.optional(v.pipe(schema, v.description(description)));
const defineFieldWithDefault = <T extends v.GenericSchema>(schema: T, fallback: v.InferInput<T>, description: string) =>
  v.optional(v.pipe(schema, v.description(description)), fallback as NonNullable<v.InferInput<T>>);
const createObjectSchema = <T extends v.ObjectEntries>(entries: T) =>
  v.strictObject(entries, (issue) =>
    issue.expected === "never" ? "is not known" : issue.path ? "is missing" : "must be an object",
  );

const priorSchema = v.variant(
  "kind",
  [
    createObjectSchema({ kind: v.literal("reference") }),
    createObjectSchema({ kind: v.literal("flat") }),
    createObjectSchema({
      kind: v.literal("conjugate"),
      mu0: finite,
      kappa0: positive,
      alpha: positive,
      beta: positive,
    }),
    createObjectSchema({
      kind: v.literal("independent"),
      mu0: finite,
      tau0: positive,
      alpha: positive,
      beta: positive,
    }),
  ],
  "must be reference, flat, conjugate or independent",
);

/** The public, flat description of an analysis. `parseRequest` also checks how its fields combine. */
export const requestSchema = createObjectSchema({
  file: defineField(text, "The table to analyse."),
  sheet: defineField(
    text,
    "The worksheet. By default the one that holds the named columns, or the only one with a table.",
  ),
  before: defineField(text, "Earlier benchmark results, with which those in the file are compared."),
  columns: defineField(
    createListSchema(text),
    "Value columns, by name or by position from 1. Several make a group each.",
  ),
  rows: defineField(
    createListSchema(v.tuple([createIntegerSchema(1, 2 ** 40), createIntegerSchema(1, 2 ** 40)])),
    "Only these ranges of lines, from 1.",
  ),
  by: defineField(createListSchema(text), "Columns whose labels make the groups."),
  baseline: defineField(text, "The group that the others are compared with. If empty, the first that can be analysed."),
  allPairs: defineField(v.boolean("must be true or false"), "Also compare every pair of groups."),
  firstGroup: defineField(
    text,
    "The group that each step samples first, which fixes the draws. By default the baseline.",
  ),
  where: defineField(text, "Only the rows for which this expression holds."),
  minus: defineField(text, "A column to subtract, row by row."),
  separator: defineField(createEnumSchema(SEPARATORS), "The table's field separator."),
  decimal: defineField(createEnumSchema(DECIMAL_MARKS), "The table's decimal mark."),
  header: defineField(createIntegerSchema(0, 2 ** 31), "The line that holds the column names, or 0 for none."),
  encoding: defineField(text, "The table's encoding, by its WHATWG label."),
  missing: defineField(
    createListSchema(text),
    'Cell values that mean missing. "none" declares suspected codes to be values.',
  ),
  success: defineField(text, "In a column of two labels, the one that counts as 1."),
  percent: defineField(
    createEnumSchema(PERCENT_RULES),
    "Whether a cell of 12% is read as 0.12 (divide) or as 12 (keep).",
  ),
  labelCase: defineField(
    createEnumSchema(LABEL_CASES),
    "Whether labels that differ only in letter case are one group.",
  ),
  values: defineField(createListSchema(finite), "The numbers themselves, instead of a file."),
  summaries: defineField(
    createListSchema(
      createObjectSchema({ name: v.optional(text), n: createIntegerSchema(1, 1e15), mean: finite, sd: notNegative }),
    ),
    "Summary statistics instead of a file, a group each.",
  ),
  counts: defineField(
    createListSchema(
      createObjectSchema({ name: v.optional(text), count: createIntegerSchema(0, 1e15), total: positive }),
    ),
    "Successes out of trials, or events in an exposure, instead of a file. A group each.",
  ),
  summaryTable: defineField(text, "A table with the columns n, mean, sd and a label."),
  simulate: defineField(
    createObjectSchema({ n: createIntegerSchema(1, 10_000_000), mu: finite, sigma: positive }),
    "Normal data made from the seed.",
  ),
  logDensity: defineField(text, "A log density of your own, in two parameters."),
  params: defineField(
    createListSchema(createObjectSchema({ name: text, low: finite, high: finite })),
    "The log density's two ranges.",
  ),
  chainFiles: defineField(createListSchema(text), "Files of draws to inspect, instead of data to analyse."),
  indexBy: defineField(
    createEnumSchema(["label", "position"] as const),
    "Whether the elements of InferenceData's arrays are named by label, the default, or by position from 0.",
  ),

  allowDependence: defineField(v.boolean("must be true or false"), "Count correlated rows as fewer independent ones."),
  model: defineField(createEnumSchema(MODEL_IDS), "By default bernoulli for a 0/1 column, else normal."),
  formula: defineField(
    text,
    "A model in lme4's notation. `by` then picks the factors whose marginal means are compared.",
  ),
  trials: defineField(text, "The column of trials, of which the response counts the successes."),
  exposure: defineField(text, "The column of exposures, per which the response is counted."),
  weights: defineField(text, "The column that says how many times each row stands."),
  leftCensored: defineField(text, "An expression that is true for rows whose response is only an upper bound."),
  rightCensored: defineField(text, "An expression that is true for rows whose response is only a lower bound."),
  levels: defineField(createListSchema(text), "The labels of an ordinal response, from lowest to highest."),
  sigmaBy: defineField(text, "A column whose levels each get a residual standard deviation."),
  predict: defineField(
    createListSchema(v.record(text, v.union([text, finite], "must be text or a number"), "must be an object")),
    "Values of a formula's columns, by name, at which to predict the response.",
  ),
  prior: defineField(priorSchema, "The prior of the normal and log-normal models."),
  method: defineField(createEnumSchema(METHOD_IDS), "How the normal and log-normal models are sampled."),
  start: defineField(positive, "The variance from which the Gibbs chains start."),
  chains: defineFieldWithDefault(createIntegerSchema(1, LIMITS.chains), 4, "Number of chains."),
  draws: defineFieldWithDefault(createIntegerSchema(1, LIMITS.drawsPerQuantity), 2500, "Kept draws per chain."),
  thin: defineFieldWithDefault(createIntegerSchema(1, 100_000), 1, "Store every n-th step."),
  seed: defineFieldWithDefault(createIntegerSchema(0, 2 ** 32 - 1), 1, "The same seed gives the same draws."),
  burnIn: defineField(createIntegerSchema(0, LIMITS.drawsPerQuantity), "Rows dropped from the start of each chain."),
  excludeChains: defineField(
    createListSchema(createIntegerSchema(1, LIMITS.chains)),
    "Chains to leave out, counted from 1.",
  ),
  derive: defineField(
    createListSchema(createObjectSchema({ name: text, expression: text })),
    "Further quantities, computed draw by draw.",
  ),

  level: defineFieldWithDefault(probability, 0.95, "Probability of the intervals."),
  threshold: defineField(finite, "The value that the location or difference is compared with. Default 0."),
  relevant: defineField(notNegative, "The smallest distance from the threshold that matters."),
  relevantRatio: defineField(
    createNumberSchema((x) => x > 1 && x < Infinity, "a factor above 1, such as 1.1"),
    "The smallest ratio that matters.",
  ),
  maxSlowdown: defineField(positive, "A ratio of times. It is an error if a comparison probably exceeds it."),
  guarantee: defineFieldWithDefault(probability, 0.8, "Probability of the guaranteed value."),
  decisions: defineField(
    createListSchema(createObjectSchema({ quantity: text, threshold: finite, relevant: v.optional(notNegative) })),
    "A threshold and relevant distance for single quantities.",
  ),
  bayesFactor: defineField(v.boolean("must be true or false"), "Also weigh an effect against none."),
  loo: defineField(v.boolean("must be true or false"), "Also cross-validate by leaving out one row at a time."),
  priorOdds: defineField(positive, "Prior odds of an effect against none. Default 1."),
});

export type AnalysisRequest = v.InferOutput<typeof requestSchema>;
export type RequestInput = v.InferInput<typeof requestSchema>;
export type Prior = v.InferOutput<typeof priorSchema>;
export type ModelId = (typeof MODEL_IDS)[number];
export type GroupModelId = (typeof GROUP_MODEL_IDS)[number];
export type MethodId = (typeof METHOD_IDS)[number];
export type Separator = (typeof SEPARATORS)[number];
export type DecimalMark = (typeof DECIMAL_MARKS)[number];
export type LabelCase = (typeof LABEL_CASES)[number];
export type RequestField = keyof AnalysisRequest;

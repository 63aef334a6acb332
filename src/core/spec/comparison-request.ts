import * as v from "valibot";
import { InputError } from "../errors";
import { LIMITS } from "../limits";
import { formatJson } from "../text/control-characters";
import { parseRequest } from "./parse-request";
import { type AnalysisRequest, requestSchema } from "./request";
import { parseSavedAnalysis, type SavedAnalysis, savedSchema } from "./saved";
import { FORMAT_VERSION } from "./saved-migrations";

const defineFlag = (description: string) =>
  v.optional(v.pipe(v.boolean("must be true or false"), v.description(description)));

const settingsEntries = {
  loo: defineFlag("Whether the runs' predictions are compared by leave-one-out. Default true."),
  commonRows: defineFlag("Fit each model only to the rows that all of them can use."),
  level: v.optional(requestSchema.entries.level.wrapped),
};

const createComparisonSchema = <Entries extends v.ObjectEntries>(runEntries: Entries) =>
  v.strictObject(
    {
      ...settingsEntries,
      runs: v.array(v.object({ name: v.optional(v.string("must be text")), ...runEntries }), "must be a list"),
    },
    (issue) => (issue.expected === "never" ? "is not known" : "is missing"),
  );

/** A `*.posterior.json` file that holds a comparison. Each run is a saved analysis. */
const savedComparisonSchema = v.object({
  $schema: savedSchema.entries.$schema,
  formatVersion: savedSchema.entries.formatVersion,
  comparison: createComparisonSchema({ request: requestSchema, hashes: savedSchema.entries.hashes }),
});

/** Either kind of `*.posterior.json` file, for the editor's JSON schema. */
export const savedFileSchema = v.union([savedSchema, savedComparisonSchema]);

export interface ComparisonSettings {
  loo?: boolean;
  commonRows?: boolean;
  /** Defaults to the first run's. */
  level?: number;
}

export interface ComparedRun {
  /** Defaults to what tells the run from the others. */
  name?: string;
  request: AnalysisRequest;
}

export interface ComparisonRequest<Run = ComparedRun> extends ComparisonSettings {
  runs: Run[];
}

export type SavedComparison = ComparisonRequest<ComparedRun & SavedAnalysis>;

/** Validates all but the runs' requests. */
function parseEnvelope(input: unknown): ComparisonRequest<{ name?: string; request?: unknown; hashes?: unknown }> {
  const schema = createComparisonSchema({ request: v.unknown(), hashes: v.optional(v.unknown()) });
  const parsed = v.safeParse(schema, input, { abortEarly: true });
  if (!parsed.success) {
    const [issue] = parsed.issues;
    throw new InputError(`In the comparison, ${v.getDotPath(issue) ?? "runs"} ${issue.message}.`);
  }
  const runCount = parsed.output.runs.length;
  if (runCount >= 2 && runCount <= LIMITS.comparedRuns) return parsed.output;
  throw new InputError(`A comparison takes 2 to ${LIMITS.comparedRuns} runs, and was given ${runCount}.`);
}

export function parseComparisonRequest(input: unknown): ComparisonRequest {
  const { runs, ...settings } = parseEnvelope(input);
  return { ...settings, runs: runs.map(({ name, request }) => ({ name, request: parseRequest(request) })) };
}

/** Validates `request` with those of `settings` that are defined. */
export function applyComparisonSettings(
  request: ComparisonRequest<unknown>,
  settings: ComparisonSettings,
): ComparisonRequest {
  const definedEntries = Object.entries(settings).filter(([, value]) => value !== undefined);
  return parseComparisonRequest({ ...request, ...Object.fromEntries(definedEntries) });
}

export function serializeSavedComparison(comparison: SavedComparison): string {
  return formatJson({ formatVersion: FORMAT_VERSION, comparison });
}

/** Also holds for a damaged file, so that its error is reported as a comparison's. */
export function isSavedComparison(text: string): boolean {
  return /(?<!\\)"comparison"\s*:\s*\{/.test(text);
}

export function parseSavedComparison(text: string, fileName: string): SavedComparison {
  let document: { formatVersion?: unknown; comparison?: unknown };
  try {
    document = JSON.parse(text);
  } catch {
    throw new InputError(`${fileName} is damaged: it is not valid JSON. Correct it, or restore an earlier copy.`);
  }
  const { formatVersion, comparison } = document;
  const { runs, ...settings } = parseEnvelope(comparison);
  return {
    ...settings,
    runs: runs.map(({ name, ...saved }) => ({
      name,
      ...parseSavedAnalysis(JSON.stringify({ formatVersion, ...saved }), fileName),
    })),
  };
}

/** A run for each set of `request`'s chains. `chainSets` count from 1, and do not divide a file. */
export function splitRequest(
  request: AnalysisRequest,
  chains: { file?: string }[],
  chainSets: number[][],
): ComparedRun[] {
  return chainSets.map((set) => {
    const chainFiles = [...new Set(set.flatMap((chain) => chains[chain - 1].file ?? []))];
    return { request: { ...request, chainFiles, excludeChains: undefined } };
  });
}

import * as v from "valibot";
import { InputError } from "../errors";
import { formatJson } from "../text/control-characters";
import { parseRequest } from "./parse-request";
import { type AnalysisRequest, requestSchema } from "./request";
import { FORMAT_VERSION, migrateSavedDocument } from "./saved-migrations";

const VERSION_ERROR = `formatVersion must be a whole number from 1 to ${FORMAT_VERSION}`;
const HASHES_ERROR = "hashes must map each path to a string";

/** A `*.posterior.json` file. Its paths are relative to it, with forward slashes. */
export const savedSchema = v.object({
  $schema: v.optional(v.string()),
  formatVersion: v.pipe(
    v.number(VERSION_ERROR),
    v.integer(VERSION_ERROR),
    v.minValue(1, VERSION_ERROR),
    v.maxValue(FORMAT_VERSION, VERSION_ERROR),
    v.description("The version of this file's format."),
  ),
  request: requestSchema,
  hashes: v.optional(
    v.pipe(
      v.record(v.string(), v.string(HASHES_ERROR), HASHES_ERROR),
      v.description("The SHA-256 of each input file as it was analysed. Text is hashed with LF line ends."),
    ),
    {},
  ),
});

/** The request is validated after its migration. */
const envelopeSchema = v.object(
  { ...savedSchema.entries, request: v.looseObject({}, "request must be an object") },
  ({ path }) => (path ? `${String(path[0].key)} is missing` : "it must be a JSON object"),
);

export interface SavedAnalysis {
  request: AnalysisRequest;
  hashes: Record<string, string>;
}

/** The same request with each of its file paths mapped. */
export function mapRequestPaths(request: AnalysisRequest, map: (path: string) => string): AnalysisRequest {
  const { file, before, summaryTable, chainFiles } = request;
  return {
    ...request,
    ...(file !== undefined && { file: map(file) }),
    ...(before !== undefined && { before: map(before) }),
    ...(summaryTable !== undefined && { summaryTable: map(summaryTable) }),
    ...(chainFiles && { chainFiles: chainFiles.map(map) }),
  };
}

export function listRequestPaths({ file, before, summaryTable, chainFiles = [] }: AnalysisRequest): string[] {
  return [file, summaryTable, before, ...chainFiles].filter((path) => path !== undefined);
}

export function serializeSavedAnalysis({ request, hashes }: SavedAnalysis): string {
  return formatJson({ formatVersion: FORMAT_VERSION, request, hashes });
}

class NewerFormatError extends InputError {}

/** Parses a saved file of any supported format into the current one. */
export function parseSavedAnalysis(text: string, fileName: string): SavedAnalysis {
  try {
    const json = JSON.parse(text) as { formatVersion?: unknown } | null;
    if (typeof json?.formatVersion === "number" && json.formatVersion > FORMAT_VERSION) {
      throw new NewerFormatError(
        `${fileName} was saved by a newer Posterior Lens, in format ${json.formatVersion}. This one reads formats up to ${FORMAT_VERSION}: update it.`,
      );
    }
    const { formatVersion, ...document } = v.parse(envelopeSchema, json);
    const { request, hashes } = migrateSavedDocument(document, formatVersion);
    return { request: parseRequest(request), hashes };
  } catch (error) {
    if (error instanceof NewerFormatError) throw error;
    const cause = error instanceof SyntaxError ? describeSyntaxError(text, error) : (error as Error).message;
    throw new InputError(
      `${fileName} is damaged, or is not a saved analysis: ${cause.replace(/\.$/, "")}. Correct it, or restore an earlier copy.`,
    );
  }
}

/** Replaces the parser's message, which quotes the file and gives a character offset, with a line number. */
function describeSyntaxError(text: string, { message }: SyntaxError): string {
  const position = /at position (\d+)/.exec(message)?.[1];
  const location = position ? ` (line ${text.slice(0, Number(position)).split("\n").length})` : "";
  return `it is not valid JSON${location}`;
}

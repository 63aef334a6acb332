import { removeUnusedFields, parseRequestFields } from "./parse-request";

/** The contents of a saved file of any format, with only the envelope validated. */
export interface SavedDocument {
  request: Record<string, unknown>;
  hashes: Record<string, string>;
}

/** Starts the saved path of a bundled example, whose directory changes with each installation. */
export const EXAMPLE_PREFIX = "example:";

const INSTALLED_EXAMPLES_PATTERN = /^(.*\/)?posterior-lens\.posterior-lens-[^/]+\/media\/examples\//;

function migrateFromFormat1({ request, hashes }: SavedDocument): SavedDocument {
  const migratePath = <T>(path: T): T | string =>
    typeof path === "string"
      ? path.replace(/^example:/, "./$&").replace(INSTALLED_EXAMPLES_PATTERN, EXAMPLE_PREFIX)
      : path;
  const { file, summaryTable, chainFiles } = request;
  return {
    request: {
      // Format 1 kept labels that differ in case apart, took the first usable group as the baseline, and named the
      // elements of InferenceData by position.
      labelCase: "keep",
      percent: "keep",
      baseline: "",
      indexBy: "position",
      ...request,
      file: migratePath(file),
      summaryTable: migratePath(summaryTable),
      chainFiles: Array.isArray(chainFiles) ? chainFiles.map(migratePath) : chainFiles,
    },
    hashes: Object.fromEntries(
      Object.entries(hashes).map(([path, hash]) => [migratePath(path), hash.replace(/^sha256:/, "sha256-without-cr:")]),
    ),
  };
}

/** Entry i converts format i + 1 to format i + 2. A new format is one more entry, and a fixture in test/fixtures/saved. */
const MIGRATIONS = [migrateFromFormat1];

export const FORMAT_VERSION = MIGRATIONS.length + 1;

/** Converts a document of `formatVersion` to the current format. */
export function migrateSavedDocument(document: SavedDocument, formatVersion: number): SavedDocument {
  if (formatVersion === FORMAT_VERSION) return document;
  const { request, hashes } = MIGRATIONS.slice(formatVersion - 1).reduce((older, migrate) => migrate(older), document);
  // Earlier formats allowed fields that have no effect, and a migration adds its fields to every kind of request.
  const definedFields = Object.entries(request).filter(([, value]) => value !== undefined);
  return { request: removeUnusedFields(parseRequestFields(Object.fromEntries(definedFields))), hashes };
}

import type { AnalysisRequest, RequestField } from "../../spec/request";
import { listRequestPaths } from "../../spec/saved";
import { getBaseName } from "../../text/text";
import { makeNamesUnique } from "../../text/unique-names";
import type { Analysis } from "../analysis";

const MAX_DISTINGUISHING_FIELDS = 2;
/** These only choose what is reported. */
const IGNORED_FIELDS: RequestField[] = ["loo", "level", "firstGroup", "rows"];

function formatField(analysis: Analysis, field: RequestField): string | undefined {
  const { request, model } = analysis;
  const value = request[field];
  if (field === "model") return model?.id;
  if (field === "prior") return model?.description.prior;
  if (field === "file" || field === "chainFiles") return listRequestPaths(request)[0]?.split(/[\\/]/).at(-2);
  if (value === undefined) return undefined;
  return value === true ? field : `${field} ${typeof value === "string" ? value : JSON.stringify(value)}`;
}

/** "run_*.csv" for "run_1.csv" and "run_2.csv". Undefined if the names differ in more than their numbers. */
function formatFilePattern({ chainFiles = [] }: AnalysisRequest): string | undefined {
  const parts = chainFiles.map((path) => getBaseName(path).split(/(\d+)/));
  const pattern = parts[0]?.map((part, index) => (parts.every((other) => other[index] === part) ? part : "*"));
  return pattern?.every((part, index) => part !== "*" || index % 2 === 1) ? pattern.join("") : undefined;
}

/** A distinct name for each run: the given one, or its title with what tells it from runs of the same title. */
export function createRunNames(analyses: Analysis[], givenNames: (string | undefined)[]): string[] {
  const titles = analyses.map(
    ({ run, request }, index) => givenNames[index] ?? formatFilePattern(request) ?? run.title,
  );
  const names = analyses.map((analysis, index) => {
    const namesakes = analyses.filter((_, other) => titles[other] === titles[index]);
    const fields = new Set(namesakes.flatMap(({ request }) => Object.keys(request) as RequestField[]));
    const details = [...fields]
      .filter((field) => !IGNORED_FIELDS.includes(field))
      .filter((field) => namesakes.some((other) => formatField(other, field) !== formatField(analysis, field)))
      .slice(0, MAX_DISTINGUISHING_FIELDS)
      .flatMap((field) => formatField(analysis, field) ?? []);
    return details.length > 0 ? `${titles[index]} (${details.join(", ")})` : titles[index];
  });
  return makeNamesUnique(names);
}

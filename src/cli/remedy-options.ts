import { type Finding, listRemedies } from "../core/finding";
import type { AnalysisRequest } from "../core/spec/request";
import { applyRequestChange } from "../core/spec/request-change";
import { formatList } from "../core/text/text";
import { ANALYZE_OPTIONS } from "./options";

/** One argument for the platform's shell, in which no character of `text` has a special meaning. */
export function quoteArgument(text: string, platform: string = process.platform): string {
  if (/^[\w.:/+=-]+$/.test(text)) return text;
  if (platform !== "win32") return `'${text.replaceAll("'", "'\\''")}'`;
  // Double quotes serve both cmd and PowerShell, but PowerShell expands $ and ` within them.
  return /[$`"%!]/.test(text) ? `'${text.replace(/['‘’‚‛]/g, "$&$&")}'` : `"${text}"`;
}

/** Remedies set plain values, and the ranges of a log density. */
function formatValue(value: unknown): string {
  if (typeof value !== "object") return String(value);
  const { name, low, high } = value as NonNullable<AnalysisRequest["params"]>[number];
  return `${name}=${low},${high}`;
}

/** The options that turn `request` into `changed`. */
function formatOptionChanges(request: AnalysisRequest, changed: AnalysisRequest): string {
  const [added, removed]: string[][] = [[], []];
  for (const { field, flags } of Object.values(ANALYZE_OPTIONS).flat()) {
    const [flag, value] = [flags.split(" ")[0], changed[field]];
    if (JSON.stringify(value) === JSON.stringify(request[field])) continue;
    if (value === undefined) removed.push(flag);
    else if (value === true) added.push(flag);
    else {
      // A repeated option adds to its previous values, where any other replaces them.
      const values = [value].flat();
      const previous = [request[field] ?? []].flat();
      if (previous.length > 0 && values.length > 0 && Array.isArray(value)) removed.push(`the previous ${flag}`);
      added.push(...values.map((item) => `${flag} ${quoteArgument(formatValue(item))}`));
    }
  }
  const removal = removed.length > 0 && `leave out ${formatList(removed, Infinity)}`;
  return [added.length > 0 && `use ${added.join(" ")}`, removal].filter(Boolean).join(" and ");
}

/** A line for each remedy of `finding`, with the options to type. */
export function formatRemedyLines(finding: Finding, request: AnalysisRequest): string[] {
  return listRemedies(finding).flatMap(({ label, change }) => {
    const options = formatOptionChanges(request, applyRequestChange(request, change));
    return options ? [`  ${label}: ${options}`] : [];
  });
}

import { InputError } from "../core/errors";
import { readBytes } from "../core/io/source";
import type { AnalysisRequest } from "../core/spec/request";
import { formatList, getBaseName } from "../core/text/text";
import { type ColumnChoice, listColumns } from "./locate";
import { hasPositionalColumn, mapColumnFields } from "./map-columns";
import { type LineRanges, mapLineRanges } from "./map-lines";
import type { InMemoryFiles } from "./sources";
import { useOpenTable, useTableText } from "./formats/open-table";

// A request can name lines and columns by number. After an edit of the table, those numbers are updated or asked for.

/** The editor shares no larger document with extensions, so no rows can be selected in one. */
const MAX_SNAPSHOT_BYTES = 50 * 2 ** 20;

/** A table as it was analyzed. */
export interface TableSnapshot {
  /** One character per byte. Present only if the request names a line. */
  text?: string;
  columns: ColumnChoice[];
}

function getTablePath({ file, chainFiles, rows }: AnalysisRequest): string | undefined {
  return file ?? (rows && chainFiles?.[0]);
}

function readSnapshotText(
  { encoding, sheet, decimal, columns = [] }: AnalysisRequest,
  path: string,
  contents?: InMemoryFiles,
): Promise<string | undefined> {
  return useOpenTable(path, contents, { asked: columns, encoding, sheet, decimal }, (table) =>
    useTableText(table, undefined, (source) =>
      source.size > MAX_SNAPSHOT_BYTES ? undefined : Buffer.from(readBytes(source, 0, source.size)).toString("latin1"),
    ),
  );
}

async function listTableColumns(
  request: AnalysisRequest,
  file: string,
  contents?: InMemoryFiles,
): Promise<ColumnChoice[]> {
  const { columns } = await listColumns({ ...request, file }, contents);
  return columns;
}

/** Returns undefined if `request` names no line or column by number, or its file is not a text table. */
export async function captureTableSnapshot(
  request: AnalysisRequest,
  contents?: InMemoryFiles,
): Promise<TableSnapshot | undefined> {
  const path = getTablePath(request);
  const namesLine = Boolean(request.rows ?? request.header);
  if (!path || !(namesLine || hasPositionalColumn(request))) return undefined;
  const columns = await listTableColumns(request, path, contents).catch(() => undefined);
  return columns && { columns, text: namesLine ? await readSnapshotText(request, path, contents) : undefined };
}

function splitLines(text: string): string[] {
  // Without the byte order mark and the line ends, a file and the editor's text of it are equal.
  return text.replace(/^\xEF\xBB\xBF/, "").split(/\r\n?|\n/);
}

function formatLineRanges(ranges: LineRanges): string {
  return formatList(
    ranges.map(([first, last]) => (first === last ? String(first) : `${first} to ${last}`)),
    3,
  );
}

function relocateRows(rows: LineRanges, candidates: LineRanges[], fileName: string): LineRanges {
  if (candidates.length === 1 && candidates[0].length > 0) return candidates[0];
  const readings = new Map([...candidates, rows].map((ranges) => [formatLineRanges(ranges), ranges]));
  const choices = [...readings]
    .filter(([, ranges]) => ranges.length > 0)
    .map(([text, ranges]) => ({ label: `Use lines ${text}`, change: { rows: ranges } }));
  throw new InputError(
    `${fileName} has been edited, and lines ${formatLineRanges(rows)} may no longer be the rows that were selected. Choose the lines, or select them again.`,
    [...choices, { label: "Use all rows", change: { rows: null } }],
  );
}

function relocateHeader(header: number, candidates: LineRanges[], fileName: string): number {
  const [range] = candidates[0] ?? [];
  if (candidates.length === 1 && range && range[0] === range[1]) return range[0];
  throw new InputError(`${fileName} has been edited, and line ${header} may no longer be its header. Choose one.`, [
    { label: `Use line ${header}`, change: { header } },
    { label: "Detect the header", change: { header: null } },
  ]);
}

/**
 * Returns `request` with the line and column numbers that its table has now. Throws an InputError with choices if
 * `snapshot` is missing or the edit is ambiguous. The fields of the user's `change` are left for the caller to apply.
 */
export async function relocateRequest(
  request: AnalysisRequest,
  snapshot: TableSnapshot | undefined,
  contents: InMemoryFiles,
  change: Partial<AnalysisRequest>,
): Promise<AnalysisRequest> {
  const path = getTablePath(request);
  if (!path) return request;
  const fileName = getBaseName(path);
  const relocated = { ...request };
  const needsUpdate = (field: string): boolean => !(field in change);

  const { rows, header } = request;
  const [oldText, newText] = [
    snapshot?.text,
    rows || header ? await readSnapshotText(request, path, contents) : undefined,
  ];
  const mapRanges = (ranges: LineRanges): LineRanges[] =>
    oldText && newText ? mapLineRanges(ranges, splitLines(oldText), splitLines(newText)) : [];
  if (header && needsUpdate("header"))
    relocated.header = relocateHeader(header, mapRanges([[header, header]]), fileName);
  if (rows && needsUpdate("rows")) relocated.rows = relocateRows(rows, mapRanges(rows), fileName);

  if (!hasPositionalColumn(request)) return relocated;
  const newColumns = await listTableColumns({ ...relocated, ...change }, path, contents);
  const unconfirmed = Object.fromEntries(Object.entries(request).filter(([field]) => needsUpdate(field)));
  const edit = { fileName, oldColumns: snapshot?.columns ?? [], newColumns };
  return { ...relocated, ...mapColumnFields(unconfirmed, edit) };
}

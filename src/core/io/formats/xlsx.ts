import { InputError } from "../../errors";
import { LIMITS } from "../../limits";
import type { DecimalMark } from "../../spec/request";
import { formatInteger } from "../../text/text";
import { formatClockTime, formatNumberField, formatTimestamp, quoteField } from "./csv-text";
import { formatLocation } from "./origin";

// SpreadsheetML (ECMA-376). Element names may have a namespace prefix.

/** The text of a file in the workbook's archive, or undefined if there is none. */
export type PartReader = (path: string) => string | undefined;

export interface Sheet {
  name: string;
  path: string;
  isHidden: boolean;
}

type Attributes = Partial<Record<string, string>>;
type TimeFormat = "date" | "time" | undefined;

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
const MS_PER_DAY = 86_400_000;
/** The serial number of 1970-01-01 in each date system. */
const UNIX_EPOCH_SERIAL = { 1900: 25_569, 1904: 24_107 };

/**
 * A row's attributes, or a cell: its column letters if `r` comes first, its other attributes, and then a plain value,
 * a plain string or any other content.
 */
const ROW_OR_CELL =
  /<(?:\w+:)?(?:row\b([^>]*)>|c\b(?: r="([A-Z]+)\d+")?([^>/]*)(?:\/>|><v>([^<]*)<\/v><\/c>|><is><t>([^<&_",\r\n]*)<\/t><\/is><\/c>|>([^]*?)<\/(?:\w+:)?c>))/g;
const NUMBER_FIELD = /^"?-?[\d.,]+(e[-+]?\d+)?"?$/i;

function decodeXmlText(text: string): string {
  if (!/&|_x/.test(text)) return text;
  return text.replace(/&(?:#x([\da-f]+)|#(\d+)|(\w+));|_x([\da-f]{4})_/gi, (match, hex, decimal, name, escaped) =>
    name ? (ENTITIES[name] ?? match) : String.fromCodePoint(decimal ? Number(decimal) : parseInt(hex ?? escaped, 16)),
  );
}

function parseAttributes(text: string): Attributes {
  const matches = [...text.matchAll(/(?:\w+:)?(\w+)\s*=\s*(["'])([^]*?)\2/g)];
  return Object.fromEntries(matches.map(([, name, , value]) => [name, decodeXmlText(value)]));
}

function listElements(xml: string | undefined, tag: string): Attributes[] {
  const pattern = new RegExp(`<(?:\\w+:)?${tag}\\b((?:"[^"]*"|[^>"])*)>`, "g");
  return [...(xml ?? "").matchAll(pattern)].map(([, attributes]) => parseAttributes(attributes));
}

function getElementContent(xml: string | undefined, tag: string): string | undefined {
  return new RegExp(`<(?:\\w+:)?${tag}\\b[^>]*>([^]*?)</(?:\\w+:)?${tag}>`).exec(xml ?? "")?.[1];
}

/** The runs of a string, without their phonetic readings. */
function joinTextRuns(xml: string): string {
  const plainText = /^(?:<is)?><t(?: [^>]*)?>([^<]*)<\/t><\/(?:si|is)>/.exec(xml)?.[1];
  if (plainText !== undefined) return decodeXmlText(plainText);
  const runs = xml.matchAll(/<(?:\w+:)?(?:rPh\b[^]*?rPh>|t(?:\s[^>]*)?>([^<]*))/g);
  return decodeXmlText(Array.from(runs, ([, text = ""]) => text).join(""));
}

/** Quoted only where a spreadsheet's own CSV export would quote it, so that both give the same result. */
function formatTextField(text: string): string {
  return /[",\r\n\0]/.test(text) ? quoteField(text) : text;
}

function parseColumnLetters(letters: string): number {
  let position = 0;
  for (let index = 0; index < letters.length; index++) position = 26 * position + letters.charCodeAt(index) - 64;
  return position - 1;
}

/** `code` is absent for the built-in formats, of which 27–36, 50–58 and 71–81 are Asian dates. */
function getTimeFormat(id: number, code: string | undefined): TimeFormat {
  const isWithin = (...ranges: number[][]): boolean => ranges.some(([min, max]) => id >= min && id <= max);
  if (code === undefined) {
    if (isWithin([18, 21], [45, 47])) return "time";
    return isWithin([14, 22], [27, 36], [50, 58], [71, 81]) ? "date" : undefined;
  }
  const tokens = code.replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general|(?<=s\]?)[.,]0+/gi, "");
  if (/[0#?]/.test(tokens)) return undefined;
  return /[dy]|mmm/i.test(tokens) ? "date" : /[hs]/i.test(tokens) ? "time" : /m/i.test(tokens) ? "date" : undefined;
}

/** For each field, the row ranges of the cells that are merged downward. */
function listMergedRanges(xml: string): Map<number, number>[] {
  const start = xml.lastIndexOf("sheetData>");
  const lastRows: Map<number, number>[] = [];
  for (const { ref = "" } of listElements(xml.slice(start), "mergeCell")) {
    const [, letters, firstRow, lastRow] = /^([A-Z]+)(\d+):\1(\d+)$/.exec(ref) ?? [];
    if (letters) (lastRows[parseColumnLetters(letters)] ??= new Map()).set(Number(firstRow), Number(lastRow));
  }
  return lastRows;
}

export class Workbook {
  readonly sheets: Sheet[];
  private readonly sharedFields: string[];
  /** By style index. */
  private readonly timeFormats: TimeFormat[];
  private readonly epochSerial: number;
  private readonly dateTexts = new Map<number, string>();

  constructor(
    private readonly name: string,
    private readonly readPart: PartReader,
  ) {
    const xml = readPart("xl/workbook.xml");
    if (xml === undefined)
      throw new InputError(
        `${name} is a zip archive, .ods or .xlsb file, not an .xlsx workbook. Save it as .xlsx or CSV.`,
      );
    const relations = listElements(readPart("xl/_rels/workbook.xml.rels"), "Relationship");
    const findPath = (type: string, id?: string): string | undefined => {
      const relation = relations.find(({ Type, Id }) => Type?.endsWith(`/${type}`) && (id ?? Id) === Id);
      return relation?.Target?.replace(/^\/?/, (slash) => (slash ? "" : "xl/"));
    };
    this.sheets = listElements(xml, "sheet").flatMap(({ name = "", id, state = "visible" }) => {
      const path = findPath("worksheet", id);
      return path === undefined ? [] : { name, path, isHidden: state !== "visible" };
    });
    const strings = readPart(findPath("sharedStrings") ?? "") ?? "";
    this.sharedFields = strings
      .split(/<(?:\w+:)?si\b/)
      .slice(1)
      .map((item) => formatTextField(joinTextRuns(item)));
    const styles = readPart(findPath("styles") ?? "");
    const formats = listElements(getElementContent(styles, "numFmts"), "numFmt");
    this.timeFormats = listElements(getElementContent(styles, "cellXfs"), "xf").map(({ numFmtId }) =>
      getTimeFormat(Number(numFmtId), formats.find((format) => format.numFmtId === numFmtId)?.formatCode),
    );
    const uses1904 = listElements(xml, "workbookPr").some(({ date1904 }) => date1904 === "1" || date1904 === "true");
    this.epochSerial = UNIX_EPOCH_SERIAL[uses1904 ? 1904 : 1900];
  }

  /** The sheet as CSV from cell A1, so that line `n` is row `n`. A label that is merged downward fills its rows. */
  convertSheet(sheet: Sheet, decimal?: DecimalMark): string {
    const xml = this.readPart(sheet.path) ?? "";
    const mergedRanges = listMergedRanges(xml);
    const attributeCache = new Map<string, Attributes>();
    const getAttributes = (source: string): Attributes => {
      const attributes = attributeCache.get(source) ?? parseAttributes(source);
      if (attributes.r === undefined) attributeCache.set(source, attributes);
      return attributes;
    };
    const cellsAbove: { source: string; attributes: Attributes }[] = [];
    const mergedLabels = new Map<number, { text: string; lastRow: number }>();
    const lines: string[] = [];
    const lineWidths: number[] = [];
    let fields: string[] = [];
    let [rowNumber, field, width, widestRow] = [0, -1, 0, 0];
    const finishRow = (): void => {
      if (fields.length === 0) return;
      for (const [field, { text, lastRow }] of mergedLabels) if (rowNumber <= lastRow) fields[field] ??= text;
      lines[rowNumber - 1] = fields.join(",");
      lineWidths[rowNumber - 1] = fields.length;
      if (fields.length > width) [width, widestRow] = [fields.length, rowNumber];
      fields = [];
    };
    const pattern = new RegExp(ROW_OR_CELL);
    for (let match; (match = pattern.exec(xml));) {
      if (match[1] !== undefined) {
        finishRow();
        rowNumber = Number(/\br=["'](\d+)/.exec(match[1])?.[1] ?? rowNumber + 1);
        field = -1;
        continue;
      }
      field = match[2] ? parseColumnLetters(match[2]) : field + 1;
      // A cell usually has the attributes of the one above it.
      if (cellsAbove[field]?.source !== match[3])
        cellsAbove[field] = { source: match[3], attributes: getAttributes(match[3]) };
      const { attributes } = cellsAbove[field];
      if (attributes.r) field = parseColumnLetters(attributes.r.replace(/\d+/, ""));
      const text = match[5] ?? this.formatCell(attributes, match[4], match[6] ?? "", decimal);
      if (text === "") continue;
      fields[field] = text;
      const lastRow = field < mergedRanges.length ? mergedRanges[field]?.get(rowNumber) : undefined;
      // A merged number would be counted twice.
      if (lastRow && !NUMBER_FIELD.test(text)) mergedLabels.set(field, { text, lastRow });
    }
    finishRow();
    if (lines.length * width > LIMITS.sheetCells) {
      const location = formatLocation({ kind: "sheet", sheet: sheet.name, sheets: [] }, widestRow, width - 1);
      throw new InputError(
        `${this.name} has ${formatInteger(lines.length)} rows and a cell as far right as ${location}, which spans over ${formatInteger(LIMITS.sheetCells)} cells. Delete the cells outside the table.`,
      );
    }
    return Array.from(lines, (line = "", index) => `${line}${",".repeat(width - (lineWidths[index] ?? 1))}\n`).join("");
  }

  private formatDate(serial: number): string {
    let text = this.dateTexts.get(serial);
    if (text === undefined)
      this.dateTexts.set(serial, (text = formatTimestamp((serial - this.epochSerial) * MS_PER_DAY)));
    return text;
  }

  private formatCell(
    { t: type, s: style }: Attributes,
    plainValue: string | undefined,
    content: string,
    decimal?: DecimalMark,
  ): string {
    if (type === "inlineStr") return formatTextField(joinTextRuns(content));
    const value = plainValue ?? /<(?:\w+:)?v(?:\s[^>/]*)?>([^<]*)/.exec(content)?.[1] ?? "";
    if (value === "") return type !== "str" && /<(?:\w+:)?f\b/.test(content) ? "formula without a stored value" : "";
    if (type === "s") return this.sharedFields[Number(value)] ?? "";
    if (type === "b") return value === "1" || value === "true" ? "TRUE" : "FALSE";
    if (type !== undefined && type !== "n") return formatTextField(decodeXmlText(value));
    const timeFormat = style === undefined ? undefined : this.timeFormats[Number(style)];
    if (timeFormat === "date") return this.formatDate(Number(value));
    if (timeFormat === "time") return formatClockTime(Number(value) * MS_PER_DAY);
    // Excel writes 17 digits, where the shortest text of the same double is what the user typed.
    return formatNumberField(value.length > 15 ? String(Number(value)) : value, decimal);
  }
}

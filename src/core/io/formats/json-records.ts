import { InputError } from "../../errors";
import { LIMITS } from "../../limits";
import type { DecimalMark } from "../../spec/request";
import { formatInteger } from "../../text/text";
import { type CellValue, formatRecord } from "./csv-text";

export type JsonObject = Record<string, unknown>;

/** Python writes NaN and Infinity bare, and `JSON.parse` would round an integer of 16 digits or more. */
const IRREGULAR_NUMBER = /[:,[]\s*(?:-?\d{16,}\s*[,}\]]|-?(?:NaN|nan|Infinity|inf)\b)/;
const STRING_OR_IRREGULAR_NUMBER =
  /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\w.+-])(-?(?:\d{16,}|NaN|nan|Infinity|inf))(?![\w.])/g;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Irregular numbers become strings, which keep their digits. Throws a `SyntaxError`. */
export function parseJson(text: string): unknown {
  if (!IRREGULAR_NUMBER.test(text)) return JSON.parse(text);
  return JSON.parse(
    text.replace(STRING_OR_IRREGULAR_NUMBER, (match, number?: string) =>
      number ? `"${number.replace(/^-?nan$/i, "NaN")}"` : match,
    ),
  );
}

/** The document's records: it is an array of them, or an object that holds exactly one such array. */
export function findRecords(document: unknown, fileName: string): unknown[] {
  if (Array.isArray(document)) return document;
  const holdsRecords = (value: unknown): value is unknown[] => Array.isArray(value) && isJsonObject(value[0]);
  // The "table" layout of pandas has a schema, whose fields are one level further down.
  const arrays = Object.values(document as JsonObject).filter(holdsRecords);
  if (arrays.length === 1) return arrays[0];
  throw new InputError(
    `${fileName} is JSON, but neither an array of records, such as [{"x": 1}, {"x": 2}], nor benchmark results. Write it as records, as pandas does with orient="records".`,
  );
}

/** Writes records as CSV rows. A nested key is named by its path, such as `timing.total`. */
export class RecordWriter {
  /** The field of each key that has been seen. */
  readonly fields = new Map<string, number>();

  constructor(
    private readonly fileName: string,
    private readonly decimal?: DecimalMark,
  ) {}

  formatHeader(): string {
    return formatRecord([...this.fields.keys()]);
  }

  /** The rows have a field for every key seen so far, those of these records included. */
  formatRows(records: JsonObject[]): string {
    const rows = records.map((record) => this.collectValues(record, "", []));
    for (const row of rows) row.length = this.fields.size;
    return rows.map((row) => formatRecord([...row], this.decimal)).join("");
  }

  private collectValues(record: JsonObject, prefix: string, values: CellValue[]): CellValue[] {
    for (const key in record) {
      const value = record[key];
      if (isJsonObject(value)) this.collectValues(value, `${prefix}${key}.`, values);
      else values[this.getField(prefix + key)] = Array.isArray(value) ? JSON.stringify(value) : (value as CellValue);
    }
    return values;
  }

  private getField(name: string): number {
    const { fields } = this;
    if (!fields.has(name) && fields.set(name, fields.size).size > LIMITS.recordKeys) {
      throw new InputError(
        `The records of ${this.fileName} have over ${formatInteger(LIMITS.recordKeys)} different keys. Give every record the same keys.`,
      );
    }
    return fields.get(name) as number;
  }
}

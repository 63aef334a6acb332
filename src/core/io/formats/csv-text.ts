import type { DecimalMark } from "../../spec/request";

// Every other format is rewritten as comma-separated text, one line for each row, so that one reader applies the rules.

/** A typed cell. A `bigint` keeps all its digits. */
export type CellValue = string | number | bigint | boolean | null;

/** An empty cell would make a row of missing values look like a blank line. */
const NULL_TEXT = "null";

export function quoteField(text: string): string {
  return `"${/["\r\n\0]/.test(text) ? text.replaceAll('"', '""').replace(/\r\n|[\r\n\0]/g, " ") : text}"`;
}

/** `decimal` is the user's answer about numbers stored as text. Typed numbers follow it, and so keep their value. */
export function formatNumberField(text: string, decimal?: DecimalMark): string {
  return decimal === "comma" && text.includes(".") ? `"${text.replace(".", ",")}"` : text;
}

export function formatField(value: CellValue | undefined, decimal?: DecimalMark): string {
  if (typeof value === "string") return quoteField(value);
  return typeof value === "number" ? formatNumberField(String(value), decimal) : String(value ?? NULL_TEXT);
}

export function formatRecord(values: (CellValue | undefined)[], decimal?: DecimalMark): string {
  return `${values.map((value) => formatField(value, decimal)).join(",")}\n`;
}

/** An ISO 8601 date, with the time unless that is midnight. It is text, so it is never analysed as a number. */
export function formatTimestamp(milliseconds: number): string {
  const date = new Date(Math.round(milliseconds));
  if (Number.isNaN(date.getTime())) return "invalid date";
  return date.toISOString().replace(/(T00:00:00)?\.000Z$|Z$/, "");
}

/** A time of day or a duration, as `hh:mm:ss`. */
export function formatClockTime(milliseconds: number): string {
  const magnitude = Math.round(Math.abs(milliseconds));
  const hours = String(Math.floor(magnitude / 3_600_000)).padStart(2, "0");
  const rest = new Date(magnitude % 3_600_000).toISOString().slice(13, 23).replace(".000", "");
  return `${milliseconds < 0 ? "-" : ""}${hours}${rest}`;
}

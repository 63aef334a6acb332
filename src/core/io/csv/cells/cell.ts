/** A number has a value under each decimal mark, and NaN under one that cannot explain it. */
export type Cell =
  | { kind: "number"; point: number; comma: number }
  | { kind: "boolean"; value: 0 | 1 }
  /** `direction` is −1 for `<` and 1 for `>`. A limit such as `LOD` has no `bound`. */
  | { kind: "censored"; direction: -1 | 1; bound?: Cell }
  | { kind: "missing" | "text" };

const MISSING_WORD = /^(NA|N\/A|#N\/A|<NA>|NaN|null)$/i;
/** Dashes and dots, Eurostat's colon, the special missing values of SAS and Stata, and what SPSS exports. */
const MISSING_MARK = /^([-–—−.*…]+|:|\.[a-z]|#NULL!)$/i;
const CURRENCY = "(?:[A-Z]{0,2}[$¢-¥\\u20a0-\\u20bf]|USD|EUR|GBP|CHF|JPY|CAD|AUD|kr\\.?|zł|Kč)";
const SIGN = "[-+−–‒‑‐]";
const FORMATTED_NUMBER_PATTERN = new RegExp(
  `^(${SIGN}?)\\s*(?:${CURRENCY}\\s*)?(${SIGN}?)([\\d.,][\\d.,'’\\s]*?)(?:[eE](${SIGN}?)(\\d+))?\\s*(?:%|${CURRENCY})?$`,
);
const BRACKETED = new RegExp(`^(?:${CURRENCY}\\s*)?\\((.+)\\)\\s*(?:%|${CURRENCY})?$`);

/** Digits, perhaps grouped by threes (or the Indian way), then perhaps a fraction. */
function createDigitsPattern(decimal: string, grouping: string): RegExp {
  const grouped = `[1-9]\\d{0,2}(?<by>[${grouping}'’\\s])(?:\\d{3}\\k<by>)*\\d{3}|[1-9]\\d?(?:,\\d\\d)+,\\d{3}(?!,)`;
  return new RegExp(`^(?<whole>\\d*|${grouped})(?:[${decimal}](?<fraction>\\d*))?$`);
}
const POINT_DIGITS = createDigitsPattern(".", ",");
const COMMA_DIGITS = createDigitsPattern(",", ".");

/** Whether a label stands for "not known". A dash does not: it names the untreated group in many labs. */
export function isMissingLabel(text: string): boolean {
  return text === "" || MISSING_WORD.test(text);
}

export function isSpreadsheetError(text: string): boolean {
  return /^#([¡¿]?[\p{Lu}/0]+[!?]|N\/[AD]|NV|#+)$/u.test(text);
}

/** What the text of a cell, without its quotes and outer spaces, stands for. */
export function interpretCell(text: string): Cell {
  if (isMissingLabel(text)) return { kind: "missing" };
  if (/^-?\d{1,15}$/.test(text)) return { kind: "number", point: Number(text), comma: Number(text) };
  // Three digits after the mark could be a group of thousands, and so need the full treatment.
  if (/^-?\d{1,15}[.,](\d{1,2}|\d{4,30})$/.test(text))
    return { kind: "number", point: Number(text), comma: text.includes(",") ? Number(text.replace(",", ".")) : NaN };
  const number = interpretNumber(text);
  if (number) return number;
  if (MISSING_MARK.test(text)) return { kind: "missing" };
  if (/^(true|false)$/i.test(text)) return { kind: "boolean", value: text.length === 4 ? 1 : 0 };
  const limit = /^(?:[<>]=?|[≤≥＜＞])\s*(.+)$/.exec(text)?.[1] ?? "";
  const bound = interpretNumber(limit);
  if (!bound && !/^[.,]?\d|^[-−]|^(LO[DQ]|[A-Z]{1,2}L)$/i.test(limit)) return { kind: "text" };
  return { kind: "censored", direction: /^[<≤＜]/.test(text) ? -1 : 1, bound };
}

/** Without Markdown's bold marks, or the single quotes that Python and MATLAB write. */
export function stripEmphasis(text: string): string {
  return text.replace(/^(\*\*|')(.+)\1$/, "$2");
}

/** Other ways to write a number, each turned into the usual one. */
function normalizeNumberText(text: string): string {
  return (
    stripEmphasis(text)
      // Direction marks and zero-width spaces come with text that was pasted from the web.
      .replace(/[\u200b-\u200f\u202a-\u202e\u2060]/g, "")
      // Only the full-width forms: normalising everything would turn 10² into 102.
      .replace(/[\uff01-\uff5e\uffe5]/g, (wide) => wide.normalize("NFKC"))
      // Spreadsheets keep a number as text with a leading apostrophe, or as the formula ="12".
      .replace(/^'|^="(.*)"$/, "$1")
      // Fortran's exponent, and the trailing minus of accounting systems.
      .replace(/^([-+]?\d*\.\d+)[dD](?=[-+]\d+$)/, "$1e")
      .replace(/^([\d.,]*\d)-$/, "-$1")
  );
}

function interpretNumber(text: string): Cell | undefined {
  // No currency has four letters. A file of draws can have 100,000 names, such as `theta[1]`.
  if (text.length > 800 || !/[\d０-９]/.test(text) || /[a-z]{4}|[[_]/i.test(text)) return undefined;
  const bare = normalizeNumberText(text);
  const bracketed = BRACKETED.exec(bare)?.[1];
  const parts = FORMATTED_NUMBER_PATTERN.exec(bracketed?.trim() ?? bare);
  if (!parts) return undefined;
  const [, outerSign, innerSign, digits, exponentSign = "", exponent = "0"] = parts;
  const signs = outerSign + innerSign + (bracketed ? "-" : "");
  if (signs.length > 1) return undefined;
  const toAsciiSign = (sign: string): string => (sign === "" || sign === "+" ? "" : "-");
  const parseWithNotation = (pattern: RegExp): number => {
    const found = pattern.exec(digits)?.groups;
    if (!found || (pattern === COMMA_DIGITS && found.whole.includes(","))) return NaN;
    const mantissa = `${found.whole.replace(/\D/g, "")}.${found.fraction ?? ""}`;
    const value = Number(`${toAsciiSign(signs)}${mantissa}e${toAsciiSign(exponentSign)}${exponent}`);
    // A number with an exponent is never grouped.
    return Number.isFinite(value) && !(parts[5] && /\D/.test(found.whole)) ? value : NaN;
  };
  const [point, comma] = [parseWithNotation(POINT_DIGITS), parseWithNotation(COMMA_DIGITS)];
  return Number.isNaN(point) && Number.isNaN(comma) ? undefined : { kind: "number", point, comma };
}

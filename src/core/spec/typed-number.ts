/** NaN unless the text is a plain decimal number: `Number` alone would take "" and "0x10". */
export function parsePlainNumber(text: string): number {
  return /^\s*[-+−]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$/i.test(text) ? Number(text.replace("−", "-")) : NaN;
}

/** A number as it is typed into a box. "1,234" is a count if one is expected, and otherwise too ambiguous to take. */
export function parseTypedNumber(text: string, isCount: boolean = false): number {
  if (/^\s*[-+−]?[1-9]\d{0,2}([, ]\d{3})+\s*$/.test(text))
    return isCount ? parsePlainNumber(text.replace(/[, ]/g, "")) : NaN;
  return parsePlainNumber(text.replace(",", "."));
}

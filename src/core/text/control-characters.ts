/** C0 and C1 controls, line separators, and the bidirectional overrides that reorder the rest of a line. */
const CONTROL_PATTERN = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

/** Text for one line of a terminal or an export. Whitespace controls become a space, and other controls `replacement`. */
export function escapeControlCharacters(text: string, replacement = "�"): string {
  return text.replace(CONTROL_PATTERN, (character) => (/\s/.test(character) ? " " : replacement));
}

/** Writes as `\uXXXX` the controls that `JSON.stringify` leaves as they are. The parsed value is unchanged. */
export function escapeJsonControls(json: string): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return json.replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g, escape);
}

/** Indented JSON that ends in a line feed and is safe to print. */
export function formatJson(value: unknown): string {
  return `${escapeJsonControls(JSON.stringify(value, null, 2))}\n`;
}

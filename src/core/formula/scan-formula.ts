import { InputError } from "../errors";
import { normalizeTypography, PositionedError } from "../expression/parse";
import { LIMITS } from "../limits";

export interface Token {
  /** A call is one token, from its name to its closing bracket: its arguments belong to the expression language. */
  type: "name" | "call" | "number" | "operator" | "end";
  /** For a name, without its backticks. */
  text: string;
  /** The 0-based offset in the source. */
  position: number;
}

export function createFormulaError(source: string, position: number, problem: string): InputError {
  return new PositionedError("formula", source, position, problem);
}

export const PLAIN_NAME_PATTERN = /[\p{L}_][\p{L}\p{M}\p{N}_.]*/u;

const TOKEN_PATTERN = new RegExp(
  `\`(?<quoted>[^\`]+)\`|(?<name>${PLAIN_NAME_PATTERN.source})(?<bracket>\\s*\\()?|(?<number>\\d+(?:\\.\\d+)?)|\\|\\||[~+\\-*/:^|()]`,
  "uy",
);

const HINTS: Record<string, string> = {
  "`": "this backtick is not closed, or encloses nothing.",
  ".": "a dot for all other columns is not supported. Name each column.",
  ",": "join terms with +, not with a comma.",
  "=": "write ~ between the response and the terms.",
  '"': "put a column's name in backticks, not in quotes.",
  "'": "put a column's name in backticks, not in quotes.",
};

/** The offset after the bracket that closes the one at `openOffset`. */
function findCallEnd(source: string, text: string, openOffset: number): number {
  let depth = 0;
  for (const match of text.slice(openOffset).matchAll(/"[^"]*"|'[^']*'|`[^`]*`|[()]/g)) {
    if (match[0] === "(") depth++;
    else if (match[0] === ")" && --depth === 0) return openOffset + match.index + 1;
  }
  throw createFormulaError(source, openOffset, "this bracket is not closed.");
}

export function scanFormula(source: string): Token[] {
  if (source.length > LIMITS.expressionLength) {
    throw new InputError(`The formula is over ${LIMITS.expressionLength} characters long. Shorten it.`);
  }
  // U+223C is the tilde of a formula that was copied from a PDF.
  const text = normalizeTypography(source).replace(/`[^`]*`|∼/g, (part) => (part === "∼" ? "~" : part));
  const tokens: Token[] = [];
  for (let position = 0; position < text.length;) {
    if (/\s/.test(text[position])) {
      position++;
      continue;
    }
    TOKEN_PATTERN.lastIndex = position;
    const match = TOKEN_PATTERN.exec(text);
    if (!match) {
      const problem = HINTS[text[position]] ?? "this character is not allowed. Put an unusual name in backticks.";
      throw createFormulaError(source, position, problem);
    }
    const { quoted, name, bracket, number } = match.groups as Record<string, string | undefined>;
    const end = bracket ? findCallEnd(source, text, TOKEN_PATTERN.lastIndex - 1) : TOKEN_PATTERN.lastIndex;
    const type = bracket ? "call" : (quoted ?? name) ? "name" : number ? "number" : "operator";
    tokens.push({ type, text: quoted ?? text.slice(position, end), position });
    position = end;
  }
  return [...tokens, { type: "end", text: "", position: source.length }];
}

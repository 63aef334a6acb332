import type { Separator } from "../../../spec/request";

// Declared one by one, so that the bundler writes them into the loops as literals.
export const TAB = 9;
export const LF = 10;
export const CR = 13;
export const SPACE = 32;
export const QUOTE = 34;
export const HASH = 35;
export const COMMA = 44;
export const POINT = 46;
export const BACKSLASH = 92;

/** `spaces` splits at any run of blanks; `gaps` only at runs of two or more, so a name may hold a space. */
export const SEPARATOR_BYTES: Record<Separator, number> = {
  comma: COMMA,
  semicolon: 59,
  tab: TAB,
  pipe: 124,
  spaces: SPACE,
  gaps: SPACE,
  none: -1,
};

export function isAligned(separator: Separator): boolean {
  return SEPARATOR_BYTES[separator] === SPACE;
}

export function isLetter(byte: number): boolean {
  return ((byte | 32) - 97) >>> 0 < 26;
}

export function isDigit(byte: number): boolean {
  return (byte - 48) >>> 0 <= 9;
}

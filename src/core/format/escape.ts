// Escapes names and labels from a user's file, so that no format interprets them.
import { escapeControlCharacters } from "../text/control-characters";

/** A spreadsheet runs a cell that starts with one of these as a formula, unless an apostrophe goes first. */
export function escapeFormula(text: string): string {
  return escapeControlCharacters(text).replace(/^\s*[=+\-@]/, "'$&");
}

export function escapeCsv(text: string): string {
  const literal = escapeFormula(text);
  return /[",;]/.test(literal) ? `"${literal.replaceAll('"', '""')}"` : literal;
}

export function escapeHtml(text: string): string {
  return escapeControlCharacters(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function escapeMarkdown(text: string): string {
  return escapeControlCharacters(text)
    .replace(/\s+/g, " ")
    .replace(/[\\`*_[\]<>|#!~&$@]|:(?=\/\/)|(?<=www)\./g, "\\$&")
    .replace(/^ ?(\d*)([-+.)])(?= |$)/, "$1\\$2");
}

/** The toolkit adds an empty style element to its page. This hash lets a security policy allow that one alone. */
export const EMPTY_STYLE = "'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='";

// Escapes names for LaTeX, with no package required.
import { escapeControlCharacters } from "../text/control-characters";

/** Pairs each character with the command at the same index in `names`. */
function mapToCommands(characters: string, names: string): [string, string][] {
  return names.split(" ").map((name, i) => [characters[i], `$\\${name}$`]);
}

function mapToPlain(characters: string, plain: string, format: (character: string) => string): [string, string][] {
  return [...plain].map((character, i) => [characters[i], format(character)]);
}

const REPLACEMENTS = new Map([
  ...mapToPlain("&%$#_{}", "&%$#_{}", (character) => `\\${character}`),
  // After a row's "\\", a bracket or a star would be read as its argument.
  ...mapToPlain("[]*", "[]*", (character) => `{${character}}`),
  ["\\", "\\textbackslash{}"],
  ["~", "\\textasciitilde{}"],
  ["^", "\\textasciicircum{}"],
  ["<", "\\textless{}"],
  [">", "\\textgreater{}"],
  ["|", "\\textbar{}"],
  ["`", "\\textasciigrave{}"],
  ["–", "--"],
  ["−", "$-$"],
  // pdfLaTeX stops at any of the rest.
  ...mapToCommands("αβγδεζηθικλμ", "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu"),
  ...mapToCommands("νξπρςστυφχψω", "nu xi pi rho varsigma sigma tau upsilon varphi chi psi omega"),
  ...mapToCommands("ϵϑϕϖϱ", "epsilon vartheta phi varpi varrho"),
  ...mapToCommands("ΓΔΘΛΞΠΣΥΦΨΩ", "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"),
  ...mapToPlain("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", (letter) => letter),
  ...mapToCommands("∞≤≥≠≈∼∆∑∂ℓ", "infty leq geq neq approx sim Delta Sigma partial ell"),
  ["′", "$'$"],
  ...mapToPlain("₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₙₜₓ", "0123456789+-ijkntx", (character) => `$_{${character}}$`),
  ...mapToPlain("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ", "0123456789+-n", (character) => `$^{${character}}$`),
]);

/** Two hyphens would be set as one dash, and two apostrophes or commas as one quotation mark. */
const LIGATURE_CHARACTERS = "-',";

export function escapeLatex(text: string): string {
  const characters = [...escapeControlCharacters(text, "?").normalize().replace(/\s+/g, " ")];
  return characters
    .map((character, i) => {
      const startsLigature = LIGATURE_CHARACTERS.includes(character) && characters[i + 1] === character;
      return startsLigature ? `${character}{}` : (REPLACEMENTS.get(character) ?? character);
    })
    .join("");
}

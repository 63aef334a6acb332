import { type Formula, parseFormula, RESPONSE_INDEX, type Term, type TermList } from "./formula";

/**
 * A formula as the editor presents it. Each entry is a variable as a formula writes it: `dose`, `` `body weight` ``,
 * `factor(cyl)`, `log(x)`. `quoteColumnName` makes one from a column's name.
 */
export interface ColumnRoles {
  response: string;
  /** What the answer is about. Several are crossed, so that each combination has its own mean or slope. */
  compare: string[];
  /** With `hasInteraction`, the effect of `compare` depends on the variable. */
  adjustFor: { variable: string; hasInteraction: boolean }[];
  /** The units that rows belong to. With `hasSlope`, each has its own effect of the first of `compare`. */
  belongTo: { variable: string; nestedIn?: string; hasSlope: boolean }[];
}

export function formatRoleFormula({ response, compare, adjustFor, belongTo }: ColumnRoles): string {
  const moderators = adjustFor.filter(({ hasInteraction }) => hasInteraction && compare.length > 0);
  const moderatorSum = moderators.map(({ variable }) => variable).join(" + ");
  const crossed = [...compare, moderators.length > 1 ? `(${moderatorSum})` : moderatorSum].filter(Boolean).join(" * ");
  const fixed = [crossed, ...adjustFor.filter((role) => !moderators.includes(role)).map(({ variable }) => variable)];
  const formatGroup = (variable: string, depth: number): string => {
    const parent = belongTo.find((role) => role.variable === variable)?.nestedIn;
    const isNested = depth < belongTo.length && belongTo.some((role) => role.variable === parent);
    return isNested ? `${formatGroup(parent as string, depth + 1)}:${variable}` : variable;
  };
  const random = belongTo.map(
    ({ variable, hasSlope }) =>
      `(1${hasSlope && compare.length > 0 ? ` + ${compare[0]}` : ""} | ${formatGroup(variable, 1)})`,
  );
  return `${response} ~ ${[fixed.filter(Boolean).join(" + ") || "1", ...random].join(" + ")}`;
}

/** Equal for two formulas that state the same model. */
function getModelKey(formula: Formula): string {
  const formatTerm = (term: Term): string =>
    term
      .map((index) => formula.variables[index].text)
      .sort()
      .join(":");
  const formatList = ({ hasIntercept, terms }: TermList): unknown => [hasIntercept, terms.map(formatTerm).sort()];
  const randomKeys = formula.randomTerms.map((term) =>
    JSON.stringify([formatList(term), formatTerm(term.group), term.isCorrelated || term.terms.length === 0]),
  );
  return JSON.stringify([formatList(formula), randomKeys.sort()]);
}

/**
 * The roles that state the same model as `formula`, or `undefined` if there are none (no intercept, `||`, an
 * interaction between adjustments). `by` holds the labels of the compared factors; without it the first term is compared.
 */
export function inferColumnRoles(formula: Formula, by: readonly string[] = []): ColumnRoles | undefined {
  const { variables, terms, randomTerms } = formula;
  const getText = (index: number): string => variables[index].text;
  const mainEffects = terms.filter((term) => term.length === 1).flat();
  const requested = mainEffects.filter((index) => by.includes(variables[index].label));
  const compared = requested.length > 0 ? requested : mainEffects.slice(0, 1);
  // `a * b * c` cannot be stated with one compared variable, so further ones are tried in turn.
  const others = mainEffects.filter((index) => !compared.includes(index));
  for (let count = 0; count <= others.length; count++) {
    const compare = [...compared, ...others.slice(0, count)];
    const roles: ColumnRoles = {
      response: getText(RESPONSE_INDEX),
      compare: compare.map(getText),
      adjustFor: others.slice(count).map((index) => ({
        variable: getText(index),
        hasInteraction: terms.some((term) => term.includes(index) && term.includes(compare[0])),
      })),
      belongTo: randomTerms.map(({ group, terms: slopes }) => ({
        variable: getText(group[group.length - 1]),
        ...(group.length > 1 && { nestedIn: getText(group[group.length - 2]) }),
        hasSlope: slopes.length > 0,
      })),
    };
    if (2 ** compare.length - 1 > terms.length) break;
    if (getModelKey(parseFormula(formatRoleFormula(roles))) === getModelKey(formula)) return roles;
  }
  return undefined;
}

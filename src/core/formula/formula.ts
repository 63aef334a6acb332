import { LIMITS } from "../limits";
import { type FormulaNode, parseFormulaSyntax } from "./parse-formula";
import { createFormulaError, type Token } from "./scan-formula";
import { type FormulaVariable, parseVariable } from "./variable";

/** A product of variables, as ascending indices into `Formula.variables`. */
export type Term = number[];

export interface TermList {
  hasIntercept: boolean;
  /** In R's order: by number of variables, and otherwise as written. */
  terms: Term[];
}

export interface RandomTermFormula extends TermList {
  /** The variables whose combinations are the units, as written. */
  group: number[];
  isCorrelated: boolean;
}

/** A formula with its operators expanded. Plain data. */
export interface Formula extends TermList {
  source: string;
  /** In order of first appearance. The first is the response. */
  variables: FormulaVariable[];
  randomTerms: RandomTermFormula[];
}

export const RESPONSE_INDEX = 0;

type BinaryNode = Extract<FormulaNode, { type: "binary" }>;

function removeDuplicates(terms: Term[]): Term[] {
  return [...new Map(terms.map((term) => [term.join(), term])).values()];
}

function mergeTerms(...terms: Term[]): Term {
  return [...new Set(terms.flat())].sort((a, b) => a - b);
}

/** Expands the operators as R's `terms.formula` does. */
class FormulaResolver {
  readonly variables: FormulaVariable[] = [];
  readonly randomTerms: RandomTermFormula[] = [];

  constructor(private readonly source: string) {}

  addVariable(token: Token): number {
    const variable = parseVariable(this.source, token);
    const index = this.variables.findIndex(({ text }) => text === variable.text);
    if (index === RESPONSE_INDEX) this.fail(token, "the response cannot also be a term. Remove it here.");
    return index >= 0 ? index : this.variables.push(variable) - 1;
  }

  resolveTermList(node: FormulaNode, allowsRandomTerms: boolean): TermList {
    const list: TermList = { hasIntercept: true, terms: [] };
    const addSummand = (summand: FormulaNode, isAdded: boolean): void => {
      if (summand.type === "number") {
        if (summand.text !== "0" && summand.text !== "1") this.failOnNumber(summand);
        list.hasIntercept = (summand.text === "1") === isAdded;
      } else if (summand.type === "binary" && isAdded && "+-".includes(summand.operator)) {
        if (summand.left) addSummand(summand.left, true);
        addSummand(summand.right, summand.operator === "+");
      } else if (summand.type === "binary" && isAdded && allowsRandomTerms && summand.operator.startsWith("|")) {
        this.addRandomTerms(summand);
      } else list.terms = this.combine(summand, isAdded ? "+" : "-", list.terms, this.expand(summand));
    };
    addSummand(node, true);
    list.terms.sort((a, b) => a.length - b.length);
    return list;
  }

  private addRandomTerms(node: BinaryNode): void {
    const list = this.resolveTermList(node.left as FormulaNode, false);
    if (!list.hasIntercept && list.terms.length === 0)
      this.fail(node, "this random term has no intercept and no slope.");
    for (const group of this.expandGroups(node.right)) {
      this.randomTerms.push({ ...list, group, isCorrelated: node.operator === "|" });
    }
  }

  private expandGroups(node: FormulaNode): number[][] {
    if (node.type === "name" || node.type === "call") return [[this.addVariable(node)]];
    if (node.type !== "binary" || !node.left || !":/".includes(node.operator)) {
      this.fail(node, "a grouping is a column, a:b or a/b. Write crossed groupings as (1 | a) + (1 | b).");
    }
    const [left, right] = [this.expandGroups(node.left), this.expandGroups(node.right)];
    const joinGroups = (outer: number[]): number[][] => right.map((inner) => [...new Set([...outer, ...inner])]);
    return node.operator === "/" ? [...left, ...joinGroups(left.flat())] : left.flatMap(joinGroups);
  }

  private expand(node: FormulaNode): Term[] {
    if (node.type === "number") this.failOnNumber(node);
    if (node.type !== "binary") return [[this.addVariable(node)]];
    if (node.operator.startsWith("|")) this.fail(node, "a random term can only be added to the formula with +.");
    const left = node.left ? this.expand(node.left) : [];
    if (node.operator !== "^") return this.combine(node, node.operator, left, this.expand(node.right));

    // R silently reads x^2 as x.
    if (left.length < 2) this.fail(node, "^ crosses terms, as in (a + b + c)^2. Write a power as I(x^2).");
    const order = node.right.type === "number" ? Number(node.right.text) : NaN;
    if (!Number.isInteger(order) || order < 1) this.fail(node.right, "a positive whole number must follow ^.");
    let terms = left;
    for (let i = 1; i < Math.min(order, left.length); i++) terms = this.combine(node, ":", left, terms);
    return terms;
  }

  private combine(node: FormulaNode, operator: string, left: Term[], right: Term[]): Term[] {
    if (operator === "-") return left.filter((term) => !right.some((removed) => removed.join() === term.join()));
    const crossTerms = (outer: Term[]): Term[] => outer.flatMap((a) => right.map((b) => mergeTerms(a, b)));
    const terms = removeDuplicates([
      ...(operator === ":" ? [] : left),
      ...("+*".includes(operator) ? right : []),
      ...(operator === "+" ? [] : crossTerms(operator === "/" ? [mergeTerms(...left)] : left)),
    ]);
    if (terms.length > LIMITS.coefficients) {
      this.fail(node, `this gives more than ${LIMITS.coefficients} terms, which is the limit on coefficients.`);
    }
    return terms;
  }

  private failOnNumber(node: FormulaNode): never {
    return this.fail(
      node,
      "only 0 and 1 can be added or subtracted. Put arithmetic in I(...), and a name in backticks.",
    );
  }

  private fail({ position }: FormulaNode, problem: string): never {
    throw createFormulaError(this.source, position, problem);
  }
}

/** Parses lme4's notation. Throws an `InputError` that points at the mistake. */
export function parseFormula(source: string): Formula {
  const { response, predictors } = parseFormulaSyntax(source);
  const resolver = new FormulaResolver(source);
  resolver.addVariable(response);
  const fixed = resolver.resolveTermList(predictors, true);
  if (!fixed.hasIntercept && fixed.terms.length === 0) {
    throw createFormulaError(source, predictors.position, "there is no intercept and no fixed term. Keep one of them.");
  }
  return { source, variables: resolver.variables, randomTerms: resolver.randomTerms, ...fixed };
}

/** "a:log(x)". */
export function formatTermLabel({ variables }: Formula, term: number[]): string {
  return term.map((index) => variables[index].label).join(":");
}

/** The indices of the variables in fixed terms and random slopes: neither the response nor a mere grouping. */
export function listPredictors({ terms, randomTerms }: Formula): number[] {
  return mergeTerms(...terms, ...randomTerms.flatMap((term) => term.terms));
}

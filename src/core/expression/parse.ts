import jsep from "jsep";
import { InputError } from "../errors";
import { LIMITS } from "../limits";
import { formatCount } from "../text/text";
import { CONSTANTS, FUNCTIONS } from "./functions";

const COMPARISONS = ["==", "!=", "<", "<=", ">", ">="] as const;
const OPERATORS = ["+", "-", "*", "/", "^", "&&", "||", ...COMPARISONS] as const;
export type Comparison = (typeof COMPARISONS)[number];
export type Operator = (typeof OPERATORS)[number];

export interface Name {
  type: "name";
  name: string;
  /** Its offset in the text, from 0. */
  offset: number;
}

/** A column compared with quoted text. */
export interface TextTest {
  type: "text";
  name: string;
  offset: number;
  comparison: Comparison;
  text: string;
}

/** Plain data: it is only ever interpreted, never run as code. */
export type Expression =
  | { type: "number"; value: number }
  | Name
  | TextTest
  | { type: "binary"; operator: Operator; left: Expression; right: Expression }
  | { type: "call"; name: string; args: Expression[] }
  | { type: "sum"; term: Expression };

/** The message shows `source` with a caret under the 0-based `position`. */
export class PositionedError extends InputError {
  constructor(
    noun: "expression" | "formula",
    source: string,
    readonly position: number,
    readonly problem: string,
  ) {
    super(`The ${noun} has a mistake at position ${position + 1}: ${problem}\n  ${source}\n  ${" ".repeat(position)}^`);
  }
}

export function createExpressionError(source: string, position: number, problem: string): InputError {
  return new PositionedError("expression", source, position, problem);
}

for (const operator of Object.keys(jsep.binary_ops)) {
  if (!OPERATORS.includes(operator as Operator) || operator === "^") jsep.removeBinaryOp(operator);
}
jsep.removeUnaryOp("~");

const NAME = /`([^`]+)`|[\p{L}_][\p{L}\p{M}\p{N}_.]*(?:\[[^\]]*\])?/uy;

// jsep knows neither our names nor a power that binds more tightly than a sign, so operands are read here.
jsep.hooks.add("gobble-token", function readOperand(env) {
  const offset = this.index;
  NAME.lastIndex = offset;
  const named = NAME.exec(this.expr);
  let node: jsep.Expression;
  if (named) {
    this.index += named[0].length;
    node = { type: "Identifier", name: (named[1] ?? named[0]).normalize(), ticked: named[1] !== undefined, offset };
    this.gobbleSpaces();
    if (this.char === "(") {
      this.index++;
      node = { type: "CallExpression", callee: node, arguments: this.gobbleArguments(41), offset };
    }
  } else if (/[\d.]/.test(this.char)) node = this.gobbleNumericLiteral() as jsep.Expression;
  else if (/["']/.test(this.char)) node = this.gobbleStringLiteral() as jsep.Expression;
  else if (this.char === "(") node = this.gobbleGroup() || this.throwError("Expected a value");
  else return;
  node.offset ??= offset;
  this.gobbleSpaces();
  if (this.char === "^") {
    this.index++;
    const right = this.gobbleToken() || this.throwError("Expected expression after ^");
    node = { type: "BinaryExpression", operator: "^", left: node, right, offset };
  }
  env.node = node;
});

/** What word processors and chat programs make of what was typed. Each stays one character, so positions hold. */
const TYPOGRAPHY: Record<string, string> = {
  "“": '"',
  "”": '"',
  "„": '"',
  "‘": "'",
  "’": "'",
  "−": "-",
  "–": "-",
  "×": "*",
  "\u00a0": " ",
};

export function normalizeTypography(source: string): string {
  const replaceTypography = (mark: string): string => TYPOGRAPHY[mark] ?? mark;
  return source.replace(/"[^"]*"|'[^']*'|`[^`]*`|\[[^\]]*\]|[“„][^“”]*[“”]|‘[^’]*’|[^ -~]/g, (part) =>
    part.length === 1
      ? replaceTypography(part)
      : replaceTypography(part[0]) + part.slice(1, -1) + replaceTypography(part[part.length - 1]),
  );
}

/** Habits from other languages, as they look from the position of the mistake. */
const HINTS: [RegExp, string][] = [
  [/^=/, "Write == to compare, and <= or >= in that order."],
  [/^(&|and\b)/i, "Write && for and."],
  [/^(\||or\b)/i, "Write || for or."],
  [/^\*/, "Write ^ for a power."],
  [/^(%in%|in\b)/i, "Compare with each value, and join the comparisons with ||."],
];

function findHint(source: string, offset: number): string | undefined {
  if (/\d,$/.test(source.slice(0, offset))) return "Write decimals with a point.";
  return HINTS.find(([pattern]) => pattern.test(source.slice(offset)))?.[1];
}

/** `sums` allows `sum(...)` over a table's rows. `names` are the user's own, which win over a constant such as `pi`. */
export function parseExpression(source: string, sums: boolean = false, names: readonly string[] = []): Expression {
  if (source.length > LIMITS.expressionLength) {
    throw new InputError(`The expression is over ${LIMITS.expressionLength} characters long. Shorten it.`);
  }
  let tree: jsep.Expression;
  try {
    tree = jsep(normalizeTypography(source));
  } catch (error) {
    const { index = 0, description = "It is nested too deeply" } = error as { index?: number; description?: string };
    const problem = `${description[0].toLowerCase()}${description.slice(1).trimEnd()}. ${findHint(source, index) ?? ""}`;
    throw createExpressionError(source, Math.min(index, source.length), problem.trimEnd());
  }
  return new Converter(source, names).convert(tree, sums);
}

function getPosition(node: jsep.Expression): number {
  const inner = (node.left ?? node.argument) as jsep.Expression | undefined;
  return typeof node.offset === "number" ? node.offset : inner ? getPosition(inner) : 0;
}

const MIRRORED: Record<Comparison, Comparison> = { "==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<=" };
const isComparison = (operator: unknown): operator is Comparison => COMPARISONS.includes(operator as Comparison);

/** Turns jsep's tree into ours, refusing whatever our language does not have. */
class Converter {
  constructor(
    private readonly source: string,
    private readonly names: readonly string[],
  ) {}

  convert(node: jsep.Expression, sums: boolean): Expression {
    const offset = getPosition(node);
    switch (node.type) {
      case "Literal":
        if (typeof node.value === "number") return { type: "number", value: node.value };
        return this.fail(offset, "quoted text can only be compared with a column. Put a column's name in backticks.");
      case "Identifier": {
        const { name } = node as jsep.Identifier;
        const value = node.ticked || this.names.includes(name) ? undefined : CONSTANTS.get(name);
        return value === undefined ? { type: "name", name, offset } : { type: "number", value };
      }
      case "UnaryExpression": {
        const { operator, argument } = node as jsep.UnaryExpression;
        const right = this.convert(argument, sums);
        const [as, value] = operator === "!" ? (["==", 0] as const) : (["*", operator === "-" ? -1 : 1] as const);
        return { type: "binary", operator: as, left: { type: "number", value }, right };
      }
      case "BinaryExpression":
        return this.convertBinary(node as jsep.BinaryExpression, sums);
      case "CallExpression":
        return this.convertCall(node as jsep.CallExpression, offset, sums);
      default: {
        const second = ((node.body ?? node.expressions) as jsep.Expression[] | undefined)?.[1];
        if (second) {
          const hint = findHint(this.source, getPosition(second)) ?? "Put a name with spaces in backticks.";
          return this.fail(getPosition(second), `an operator is missing before this. ${hint}`);
        }
        return this.fail(
          offset,
          this.source.trim() === "" ? "it is empty." : "only numbers, names, operators and functions are allowed.",
        );
      }
    }
  }

  private convertBinary({ operator, left, right }: jsep.BinaryExpression, sums: boolean): Expression {
    if (isComparison(operator)) {
      // 1 < x < 5 would otherwise compare the 0 or 1 of its first half with 5.
      if (isComparison(left.operator) && left.offset === undefined) {
        this.fail(getPosition(right), "comparisons cannot be chained. Join them with &&.");
      }
      // R negates the comparison, and C only its left side.
      if (left.operator === "!" && left.offset === undefined) {
        this.fail(
          this.source.lastIndexOf("!", getPosition(left)),
          "it is unclear what ! applies to. Add brackets, as in !(a == b).",
        );
      }
      for (const [column, text, comparison] of [
        [left, right, operator],
        [right, left, MIRRORED[operator]],
      ] as const) {
        if (column.type === "Identifier" && text.type === "Literal" && typeof text.value === "string") {
          if (/[<>]/.test(operator) && /^\s*-?\d+([.,]\d+)?\s*$/.test(text.value)) {
            this.fail(
              getPosition(text),
              "in quotes, a number is ordered as text, with 10 before 9. Remove the quotes.",
            );
          }
          const { name } = column as jsep.Identifier;
          return { type: "text", name, offset: getPosition(column), comparison, text: text.value.trim().normalize() };
        }
      }
    }
    return {
      type: "binary",
      operator: operator as Operator,
      left: this.convert(left, sums),
      right: this.convert(right, sums),
    };
  }

  private convertCall(node: jsep.CallExpression, offset: number, sums: boolean): Expression {
    const { name } = node.callee as jsep.Identifier;
    if (name === "sum" && !sums)
      this.fail(offset, "sum(...) adds over a file's rows, in a log density only, and cannot be nested.");
    const arity = name === "sum" ? 1 : FUNCTIONS.get(name)?.length;
    if (arity === undefined)
      this.fail(offset, `there is no function ${name}. There are ${[...FUNCTIONS.keys()].join(", ")}.`);
    if (node.arguments.length !== arity) this.fail(offset, `${name} takes ${formatCount(arity, "argument")}.`);
    const args = node.arguments.map((argument) => this.convert(argument, sums && name !== "sum"));
    return name === "sum" ? { type: "sum", term: args[0] } : { type: "call", name, args };
  }

  private fail(offset: number, problem: string): never {
    throw createExpressionError(this.source, offset, problem);
  }
}

export function getChildNodes(node: Expression): Expression[] {
  if (node.type === "binary") return [node.left, node.right];
  return node.type === "call" ? node.args : node.type === "sum" ? [node.term] : [];
}

/** The names that an expression needs values for. */
export function collectLeafNodes(node: Expression): (Name | TextTest)[] {
  return node.type === "name" || node.type === "text" ? [node] : getChildNodes(node).flatMap(collectLeafNodes);
}

export function containsSum(node: Expression): boolean {
  return node.type === "sum" || getChildNodes(node).some(containsSum);
}

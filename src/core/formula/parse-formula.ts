import { createFormulaError, scanFormula, type Token } from "./scan-formula";

/** An operand, or an operator with its operands. A leading sign has no `left`. */
export type FormulaNode =
  Token | { type: "binary"; operator: string; position: number; left?: FormulaNode; right: FormulaNode };

/** R's precedence, from the loosest binding to the tightest. All associate to the left. */
const PRECEDENCE = [["+", "-"], ["*", "/"], [":"], ["^"]];
const MAX_DEPTH = 50;

class FormulaParser {
  private readonly tokens: Token[];
  private index = 0;
  private depth = 0;

  constructor(private readonly source: string) {
    this.tokens = scanFormula(source);
  }

  parse(): { response: Token; predictors: FormulaNode } {
    const response = this.tokens[this.index++];
    if (response.type !== "name" && response.type !== "call") {
      this.fail(response, "start with the response's column, as in y ~ x.");
    }
    if (!this.acceptOperator(["~"])) {
      this.fail(
        this.current,
        "~ must follow the response, as in y ~ x. Put a name with spaces in backticks, and arithmetic in I(...).",
      );
    }
    const predictors = this.parseLevel(0);
    if (this.current.type !== "end") this.failOnUnexpectedToken();
    return { response, predictors };
  }

  private get current(): Token {
    return this.tokens[this.index];
  }

  private acceptOperator(operators: string[]): Token | undefined {
    const { type, text } = this.current;
    return type === "operator" && operators.includes(text) ? this.tokens[this.index++] : undefined;
  }

  private parseLevel(level: number): FormulaNode {
    if (level === PRECEDENCE.length) return this.parseOperand();
    const hasSign = level === 0 && this.current.type === "operator" && PRECEDENCE[0].includes(this.current.text);
    let left = hasSign ? undefined : this.parseLevel(level + 1);
    for (let token; (token = this.acceptOperator(PRECEDENCE[level]));) {
      left = {
        type: "binary",
        operator: token.text,
        position: token.position,
        left,
        right: this.parseLevel(level + 1),
      };
    }
    return left as FormulaNode;
  }

  private parseOperand(): FormulaNode {
    const token = this.current;
    if (token.type !== "operator" && token.type !== "end") return this.tokens[this.index++];
    if (!this.acceptOperator(["("])) this.fail(token, "a term is missing here. Write 1 for the intercept alone.");
    if (++this.depth > MAX_DEPTH) this.fail(token, `brackets are nested more than ${MAX_DEPTH} deep.`);
    let node = this.parseLevel(0);
    const bar = this.acceptOperator(["|", "||"]);
    if (bar)
      node = { type: "binary", operator: bar.text, position: bar.position, left: node, right: this.parseLevel(0) };
    if (this.current.type === "end") this.fail(token, "this bracket is not closed.");
    if (!this.acceptOperator([")"])) this.failOnUnexpectedToken();
    this.depth--;
    return node;
  }

  private failOnUnexpectedToken(): never {
    const { type, text } = this.current;
    const problems: Record<string, string | undefined> = {
      "|": "put each random term in its own brackets, as in (1 | g).",
      "||": "put each random term in its own brackets, as in (1 + x || g).",
      ")": "this bracket was not opened.",
      "~": "a formula has only one ~.",
    };
    const problem = type === "operator" ? problems[text] : undefined;
    return this.fail(
      this.current,
      problem ?? "an operator is missing before this. Put a name with spaces in backticks.",
    );
  }

  private fail({ position }: Token, problem: string): never {
    throw createFormulaError(this.source, position, problem);
  }
}

export function parseFormulaSyntax(source: string): { response: Token; predictors: FormulaNode } {
  return new FormulaParser(source).parse();
}

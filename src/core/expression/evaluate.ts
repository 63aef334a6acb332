import { FUNCTIONS } from "./functions";
import type { Expression, Operator, TextTest } from "./parse";

/** One number, or one for each row, draw or grid point. NaN means "not known", as R's NA does. */
export type Value = number | Float64Array;

export interface EvaluationScope {
  getValue(name: string): Value;
  textTest?(test: TextTest): Value;
  sum?(term: Expression): Value;
  /** Gives an array to overwrite. By default each is new. */
  allocate?(length: number): Float64Array;
}

const propagateMissing = (a: number, b: number, holds: boolean): number => (a !== a ? a : b !== b ? b : +holds);

/** Each operator has its own loop, so that the interpreter costs a call for each array and not for each element. */
type Loop = (a: Float64Array, b: Float64Array, out: Float64Array) => void;

// prettier-ignore
const LOOPS: Record<Operator, Loop> = {
  "+": (a, b, out) => { for (let i = 0; i < out.length; i++) out[i] = a[i] + b[i]; },
  "-": (a, b, out) => { for (let i = 0; i < out.length; i++) out[i] = a[i] - b[i]; },
  "*": (a, b, out) => { for (let i = 0; i < out.length; i++) out[i] = a[i] * b[i]; },
  "/": (a, b, out) => { for (let i = 0; i < out.length; i++) out[i] = a[i] / b[i]; },
  "^": (a, b, out) => { for (let i = 0; i < out.length; i++) out[i] = b[i] === 2 ? a[i] * a[i] : a[i] ** b[i]; },
  "==": (a, b, out) => { for (let i = 0; i < out.length; i++) out[i] = propagateMissing(a[i], b[i], a[i] === b[i]); },
  "!=": (a, b, out) => { for (let i = 0; i < out.length; i++) out[i] = propagateMissing(a[i], b[i], a[i] !== b[i]); },
  "<": (a, b, out) => { for (let i = 0; i < out.length; i++) out[i] = propagateMissing(a[i], b[i], a[i] < b[i]); },
  "<=": (a, b, out) => { for (let i = 0; i < out.length; i++) out[i] = propagateMissing(a[i], b[i], a[i] <= b[i]); },
  ">": (a, b, out) => LOOPS["<"](b, a, out),
  ">=": (a, b, out) => LOOPS["<="](b, a, out),
  "&&": (a, b, out) => { for (let i = 0; i < out.length; i++) out[i] = a[i] === 0 || b[i] === 0 ? 0 : propagateMissing(a[i], b[i], true); },
  "||": (a, b, out) => { for (let i = 0; i < out.length; i++) out[i] = a[i] || b[i] ? 1 : propagateMissing(a[i], b[i], false); },
};

const allocateDoubles = (length: number): Float64Array => new Float64Array(length);

export function evaluateTextTest({ comparison, text }: TextTest, label: string): number {
  const order = label < text ? -1 : label > text ? 1 : 0;
  return combine(LOOPS[comparison], order, 0) as number;
}

function combine(loop: Loop, a: Value, b: Value, allocate: (length: number) => Float64Array = allocateDoubles): Value {
  const length = typeof a !== "number" ? a.length : typeof b !== "number" ? b.length : 1;
  const broadcastValue = (value: Value): Float64Array =>
    typeof value === "number" ? allocate(length).fill(value) : value;
  const [left, right] = [broadcastValue(a), broadcastValue(b)];
  // An array that was only made to spread a number can take the result.
  const out = left !== a ? left : right !== b ? right : allocate(length);
  loop(left, right, out);
  return typeof a === "number" && typeof b === "number" ? out[0] : out;
}

export function evaluateExpression(node: Expression, scope: EvaluationScope): Value {
  switch (node.type) {
    case "number":
      return node.value;
    case "name":
      return scope.getValue(node.name);
    case "text":
      return scope.textTest?.(node) ?? NaN;
    case "sum":
      return scope.sum?.(node.term) ?? NaN;
    case "binary":
      return combine(
        LOOPS[node.operator],
        evaluateExpression(node.left, scope),
        evaluateExpression(node.right, scope),
        scope.allocate,
      );
    case "call": {
      const f = FUNCTIONS.get(node.name) as (...values: number[]) => number;
      const [first, second] = node.args.map((argument) => evaluateExpression(argument, scope));
      const loop: Loop = (a, b, out) => {
        for (let i = 0; i < out.length; i++) out[i] = f(a[i], b[i]);
      };
      return combine(loop, first, second ?? first, scope.allocate);
    }
  }
}

import { type Choice, InputError } from "../../../errors";
import type { DecimalMark, Separator } from "../../../spec/request";
import { quoteText } from "../../../text/text";
import type { Cell } from "./cell";
import { COULD_BE_GROUPED, PROVES_MARK } from "./plain-number";

/** How a column writes its values. */
export type Notation = DecimalMark | "boolean";

/** What a cell tells of that: `point` can only be a decimal point, while `point?` might be grouping thousands. */
export type Clue = DecimalMark | `${DecimalMark}?` | "whole" | "boolean";

/** The first cell that gave each clue. */
export type Evidence = Partial<Record<Clue, { line: number; text: string }>>;

export function getCellClue(cell: Cell): Clue | undefined {
  if (cell.kind === "censored") return cell.bound && getCellClue(cell.bound);
  if (cell.kind !== "number") return cell.kind === "boolean" ? "boolean" : undefined;
  if (Number.isNaN(cell.comma)) return "point";
  if (Number.isNaN(cell.point)) return "comma";
  if (cell.point === cell.comma) return "whole";
  return Math.abs(cell.point) < Math.abs(cell.comma) ? "point?" : "comma?";
}

export function getFormClue(form: number, mark: DecimalMark): Clue {
  return form === PROVES_MARK ? mark : form === COULD_BE_GROUPED ? `${mark}?` : "whole";
}

export function getCellValue(cell: Cell, notation: Notation): number {
  if (notation === "boolean") return cell.kind === "boolean" ? cell.value : NaN;
  return cell.kind === "number" ? cell[notation] : NaN;
}

function getProvenMark({ point, comma }: Evidence): DecimalMark | undefined {
  return !point === !comma ? undefined : point ? "point" : "comma";
}

export interface NotationContext {
  separator: Separator;
  /** The user's choice. */
  decimal?: DecimalMark;
  /** Whether the numbers were written by a converter, so that a point is always decimal. A comma is from a text cell. */
  hasTypedNumbers?: boolean;
  /** What the table's other columns show. */
  others: Evidence;
}

/** The notation that the evidence points to, and whether it leaves doubt. */
export function inferNotation(evidence: Evidence, context: NotationContext): { notation: Notation; certain: boolean } {
  if (Object.keys(evidence).join() === "boolean") return { notation: "boolean", certain: true };
  const usual = context.separator === "semicolon" ? "comma" : "point";
  if (context.decimal) return { notation: context.decimal, certain: true };
  const hasMark = (mark: DecimalMark): boolean => Boolean(evidence[mark] ?? evidence[`${mark}?`]);
  if (context.hasTypedNumbers && hasMark("point")) return { notation: "point", certain: !hasMark("comma") };
  if (evidence.point && evidence.comma) return { notation: usual, certain: false };
  const [inColumn, beside] = [getProvenMark(evidence), getProvenMark(context.others)];
  // One slip, 3.5 among 1,234 and 2,345, must not multiply the rest by 1,000 when the other columns have decimal commas.
  if (inColumn && beside && inColumn !== beside && evidence[`${beside}?`]) return { notation: usual, certain: false };
  const settled = inColumn ?? beside;
  if (settled) return { notation: settled, certain: true };
  const unusual = usual === "comma" ? "point" : "comma";
  return { notation: usual, certain: !evidence[`${unusual}?`] || Boolean(evidence[`${usual}?`]) };
}

/** Whether "1.234", read as thousands, would be far closer to a whole number of this `magnitude` in its column. */
export function mayGroupThousands(evidence: Evidence, context: NotationContext, magnitude: number): boolean {
  const isSettled = context.decimal ?? getProvenMark(evidence) ?? getProvenMark(context.others);
  const marked = evidence[`${inferNotation(evidence, context).notation as DecimalMark}?`];
  if (
    isSettled ||
    context.hasTypedNumbers ||
    !marked ||
    !evidence.whole ||
    !Number.isInteger(magnitude) ||
    magnitude >= 1000
  )
    return false;
  const thousands = Number(marked.text.replace(/\D/g, ""));
  return 5 * (thousands / magnitude) < magnitude / (thousands / 1000);
}

const DECIMAL_CHOICES: Choice[] = [
  { label: "The point is decimal (1,234.5)", change: { decimal: "point" } },
  { label: "The comma is decimal (1.234,5)", change: { decimal: "comma" } },
];

/** The question to put to the user when `inferNotation` is not certain. */
export function createNotationQuestion(fileName: string, column: string | undefined, evidence: Evidence): InputError {
  const scope = column === undefined ? "the draws" : `column ${quoteText(column)}`;
  const [point, comma] = [evidence.point ?? evidence["point?"], evidence.comma ?? evidence["comma?"]];
  const doubtful = comma ?? point;
  const problem =
    point && comma
      ? `${fileName} mixes decimal marks in ${scope}: ${point.text} on line ${point.line}, but ` +
        `${comma.text} on line ${comma.line}. Correct one of them, or say which mark is decimal.`
      : `${fileName}, line ${doubtful?.line}: the mark in ${doubtful?.text} could be decimal or could group ` +
        `thousands, and nothing in ${scope} ${column === undefined ? "" : "or beside it "}tells which.`;
  return new InputError(problem, DECIMAL_CHOICES);
}

import type { AnalysisRequest } from "../../../spec/request";
import { type Cell, interpretCell } from "./cell";

/** The user's answers on what cells mean. */
export type CellRules = Pick<AnalysisRequest, "missing" | "success" | "labelCase" | "percent">;

/** In `missing`, this says that a suspected code is a real value. */
export const NO_MISSING_CODE = "none";

export function listMissingTexts({ missing = [] }: CellRules): string[] {
  return missing.map((text) => text.trim().normalize()).filter((text) => text !== NO_MISSING_CODE);
}

/** The declared codes as numbers, so that -99 also matches -99.0. */
export function listMissingValues(rules: CellRules): number[] {
  return listMissingTexts(rules)
    .map(interpretCell)
    .flatMap((cell) => (cell.kind !== "number" ? [] : Number.isNaN(cell.point) ? cell.comma : cell.point));
}

/** The key under which two outcomes count as one. */
export function foldOutcome(text: string, { labelCase }: CellRules): string {
  return labelCase === "keep" ? text.normalize() : text.normalize().toLowerCase();
}

/** Only in an analysed column: in a header, "y" and "n" are names. */
export function interpretYesNo(text: string): Cell | undefined {
  return /^(y|yes|n|no)$/i.test(text) ? { kind: "boolean", value: /^y/i.test(text) ? 1 : 0 } : undefined;
}

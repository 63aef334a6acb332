/** About nine units in the last place, which also covers numbers that a spreadsheet wrote with 15 digits. */
const RELATIVE_ROUNDING = 2e-15;

/** Whether values of this `magnitude` can differ by `spread` through rounding alone. */
export function isRoundingError(spread: number, magnitude: number): boolean {
  return spread <= RELATIVE_ROUNDING * magnitude;
}

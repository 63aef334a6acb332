const TABLE_RADIUS = 24;
const STEPS_PER_UNIT = 128;
const CENTER_INDEX = TABLE_RADIUS * STEPS_PER_UNIT;
const TABLE = new Float64Array(2 * CENTER_INDEX + 1);

/** Filling takes 5 ms, so it waits for the first use. Returns the entry at `index`. */
function fillTable(index: number): number {
  for (let i = 0; i < TABLE.length; i++) TABLE[i] = Math.exp((i - CENTER_INDEX) / STEPS_PER_UNIT);
  return TABLE[index];
}

/** eˣ to about 2 units in the last place, from a table and a Taylor polynomial. It inlines, which `Math.exp` does not. */
export function fastExp(x: number): number {
  if (!(Math.abs(x) < TABLE_RADIUS)) return Math.exp(x);
  const index = (x * STEPS_PER_UNIT + (CENTER_INDEX + 0.5)) | 0;
  const r = x - (index - CENTER_INDEX) * (1 / STEPS_PER_UNIT);
  const square = r * r;
  const entry = TABLE[index];
  return (
    (entry > 0 ? entry : fillTable(index)) *
    (1 + (r + square * (1 / 2 + r * (1 / 6) + square * (1 / 24 + r * (1 / 120)))))
  );
}

/** A whole number with thousands separators. `toLocaleString` would load ICU data, which slows every start. */
export function formatInteger(n: number): string {
  return String(Math.round(n)).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function formatCount(n: number, noun: string, many: string = `${noun}s`): string {
  return `${formatInteger(n)} ${n === 1 ? noun : many}`;
}

/** "a, b and c", cut off after `most` items. */
export function formatList(items: readonly string[], maxItems: number = 5): string {
  if (items.length > maxItems)
    return `${items.slice(0, maxItems).join(", ")} and ${formatInteger(items.length - maxItems)} more`;
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} and ${items.at(-1)}`;
}

/** A user's text as it is cited in a message: on one line, and short. */
export function quoteText(text: string): string {
  const line = text.replace(/\s+/g, " ");
  return `"${line.length > 60 ? `${line.slice(0, 59)}…` : line}"`;
}

export function capitalizeText(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function getBaseName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

/** The form in which two names are compared: letter case, outer spaces and Unicode form aside. */
export function normalizeName(name: string): string {
  return name.trim().normalize().toLowerCase();
}

/** The index of `requested` in `names`. An exact match wins over one that differs in letter case. */
export function findNameIndex(names: readonly string[], requested: string): number {
  const exact = names.indexOf(requested.trim().normalize());
  return exact >= 0 ? exact : names.map(normalizeName).indexOf(normalizeName(requested));
}

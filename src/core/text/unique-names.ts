/**
 * Appends " (2)", " (3)", … to each repeat of a name. A name that occurs once is never changed, so a suffix skips the
 * numbers that `names` already uses: `a, a, a (2)` becomes `a, a (3), a (2)`.
 */
export function makeNamesUnique(names: readonly string[]): string[] {
  const usedNames = new Set(names);
  if (usedNames.size === names.length) return [...names];
  const lastSuffixes = new Map<string, number>();
  return names.map((name) => {
    let suffix = (lastSuffixes.get(name) ?? 0) + 1;
    while (suffix > 1 && usedNames.has(`${name} (${suffix})`)) suffix++;
    lastSuffixes.set(name, suffix);
    return suffix === 1 ? name : `${name} (${suffix})`;
  });
}

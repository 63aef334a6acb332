import { dirname } from "node:path";

export interface TitleEntry {
  title: string;
  /** The first input file, if there is one. */
  path?: string;
}

/** Returns the shortest suffix of `directory` that none of `otherDirectories` has. */
function findDistinctSuffix(directory: string, otherDirectories: string[]): string {
  const getSuffix = (path: string, length: number): string => path.split(/[\\/]/).slice(-length).join("/");
  for (let length = 1; ; length++) {
    const suffix = getSuffix(directory, length);
    const isComplete = suffix === getSuffix(directory, length + 1);
    if (isComplete || otherDirectories.every((other) => getSuffix(other, length) !== suffix)) return suffix;
  }
}

/** Makes equal titles distinct from each other and from `reservedTitles`: by directory, and failing that by number. */
export function createUniqueTitles(entries: TitleEntry[], reservedTitles: string[] = []): string[] {
  const usedTitles = new Set(reservedTitles);
  return entries.map(({ title, path }) => {
    const directory = path && dirname(path);
    const otherDirectories = entries
      .flatMap((other) => (other.title === title && other.path ? [dirname(other.path)] : []))
      .filter((other) => other !== directory);
    const qualified =
      directory && otherDirectories.length > 0
        ? `${title} — ${findDistinctSuffix(directory, otherDirectories)}`
        : title;
    let unique = qualified;
    for (let number = 2; usedTitles.has(unique); number++) unique = `${qualified} (${number})`;
    usedTitles.add(unique);
    return unique;
  });
}

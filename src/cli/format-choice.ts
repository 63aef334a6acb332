import type { Choice } from "../core/errors";

const OPTION_BY_FIELD: Record<string, string> = { columns: "column" };

/** A choice as the options that make it, then its label. */
export function formatChoice({ label, change }: Choice): string {
  const options = Object.entries(change).flatMap(([field, values]) => {
    const option = OPTION_BY_FIELD[field] ?? field.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    if (typeof values === "boolean") return `--${values ? "" : "no-"}${option}`;
    // --levels takes one list, whereas other options repeat.
    return [field === "levels" ? String(values) : values].flat().map((value) => {
      const text = String(value);
      const argument = /^[\p{L}\d_.,:%+-]+$/u.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
      return `--${option}${text.startsWith("-") ? "=" : " "}${argument}`;
    });
  });
  return `${options.join(" ")}  ${label}`;
}

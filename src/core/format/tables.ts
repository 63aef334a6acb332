import type { TextTable } from "../results/summary-table";
import { escapeFormula, escapeHtml, escapeMarkdown } from "./escape";
import { escapeLatex } from "./latex-text";

// One table of text in each of the forms that exports and the clipboard take. Its first column holds the labels.

export function formatMarkdownTable({ headings, rows }: TextTable): string {
  const formatRow = (cells: string[]): string => `| ${cells.map(escapeMarkdown).join(" | ")} |`;
  return [formatRow(headings), `| :-- |${" --: |".repeat(headings.length - 1)}`, ...rows.map(formatRow)].join("\n");
}

function formatLatexNumbers(cell: string): string {
  return escapeLatex(cell).replace(/(-?[\d.]+)e(-?\d+)|-[\d.]+/g, (match, digits?: string, power?: string) =>
    digits ? `$${digits} \\times 10^{${power}}$` : `$${match}$`,
  );
}

/** A plain `tabular`, which needs no package. Each of `notes` spans its width. */
export function formatLatexTable({ headings, rows }: TextTable, notes: string[] = []): string {
  return [
    `\\begin{tabular}{l${"r".repeat(headings.length - 1)}}`,
    "\\hline",
    `${headings.map(escapeLatex).join(" & ")} \\\\`,
    "\\hline",
    ...rows.map(([label, ...cells]) => `${[escapeLatex(label), ...cells.map(formatLatexNumbers)].join(" & ")} \\\\`),
    "\\hline",
    ...notes.map((note) => `\\multicolumn{${headings.length}}{p{0.9\\linewidth}}{${escapeLatex(note)}} \\\\`),
    "\\end{tabular}",
  ].join("\n");
}

/** Word processors paste this as a table. A spreadsheet pastes it too, so no label may start a formula. */
export function formatHtmlTable({ headings, rows }: TextTable): string {
  const formatRow = (tag: string, [label, ...cells]: string[]): string =>
    `<tr><${tag} align="left">${escapeHtml(escapeFormula(label))}</${tag}>${cells.map((cell) => `<${tag} align="right">${escapeHtml(cell)}</${tag}>`).join("")}</tr>`;
  return `<table>${formatRow("th", headings)}${rows.map((cells) => formatRow("td", cells)).join("")}</table>`;
}

export function formatTabSeparatedTable({ headings, rows }: TextTable): string {
  const formatRow = ([label, ...cells]: string[]): string =>
    [escapeFormula(label.replace(/\s+/g, " ")), ...cells].join("\t");
  return [headings, ...rows].map(formatRow).join("\n");
}

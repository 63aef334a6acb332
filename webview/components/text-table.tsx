import type { VNode } from "preact";
import type { TextTable as TableData } from "../../src/core/results/summary-table";

/** Columns of words are aligned left, and columns of numbers right. With `alignsRight`, "over 99.9%" is a number. */
export function TextTable({
  label,
  table: { headings, rows },
  alignsRight,
}: {
  label: string;
  table: TableData;
  alignsRight?: boolean;
}): VNode {
  const columnClasses = headings.map((_, column) =>
    column > 0 && !alignsRight && rows.some((cells) => /^\p{L}/u.test(cells[column])) ? "words" : undefined,
  );
  return (
    <div class="scroller" tabIndex={0} role="group" aria-label={label}>
      <table>
        <thead>
          <tr>
            {headings.map((heading, column) => (
              <th scope="col" class={columnClasses[column]}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells) => (
            <tr>
              {cells.map((cell, column) =>
                column === 0 ? <th scope="row">{cell}</th> : <td class={columnClasses[column]}>{cell}</td>,
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

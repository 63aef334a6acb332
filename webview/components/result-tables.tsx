import type { VNode } from "preact";
import { useState } from "preact/hooks";
import {
  formatHtmlTable,
  formatLatexTable,
  formatMarkdownTable,
  formatTabSeparatedTable,
} from "../../src/core/format/tables";
import type { ResultTable } from "../../src/core/results/result-tables";
import { Link } from "./controls/link";
import { TextTable } from "./text-table";

type ClipboardContent = Record<string, string>;

const joinTables = (tables: ResultTable[], format: (table: ResultTable) => string, separator = "\n\n"): string =>
  tables.map((table) => format(table)).join(separator);

const COPY_FORMATS: Record<string, (tables: ResultTable[]) => ClipboardContent> = {
  Markdown: (tables) => ({ "text/plain": joinTables(tables, formatMarkdownTable) }),
  LaTeX: (tables) => ({ "text/plain": joinTables(tables, formatLatexTable) }),
  Word: (tables) => ({
    "text/html": joinTables(tables, formatHtmlTable, "<br>"),
    "text/plain": joinTables(tables, formatTabSeparatedTable),
  }),
};

/** The copy event needs no permission, which neither a webview nor a page on disk is sure to have. */
function copyToClipboard(content: ClipboardContent): boolean {
  const fillClipboard = (event: ClipboardEvent): void => {
    for (const [type, text] of Object.entries(content)) event.clipboardData?.setData(type, text);
    event.preventDefault();
  };
  document.addEventListener("copy", fillClipboard);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fillClipboard);
  return isCopied;
}

export function ResultTables({ tables }: { tables: ResultTable[] }): VNode {
  const [status, setStatus] = useState<{ text: string; tables: ResultTable[] }>();
  function copyTables(format: string): void {
    const isCopied = copyToClipboard(COPY_FORMATS[format](tables));
    setStatus({ text: isCopied ? `Copied for ${format}.` : "The clipboard is not available.", tables });
  }
  return (
    <div class="result-tables">
      {tables.map((table) => (
        <TextTable key={table.title} label={table.title} table={table} alignsRight />
      ))}
      <p class="note copy">
        Copy for
        {Object.keys(COPY_FORMATS).map((format) => (
          <Link key={format} onClick={() => copyTables(format)}>
            {format}
          </Link>
        ))}
        <span role="status">{status?.tables === tables && status.text}</span>
      </p>
    </div>
  );
}

interface ExportDefinition {
  label: string;
  /** Ends the suggested file name. */
  suffix: string;
  /** Matches the start of a file of this format. Text formats match to the end, so that added prose is protected. */
  signature: RegExp;
}

export const EXPORTS = {
  csv: { label: "Summary as CSV", suffix: "-summary.csv", signature: /^quantity,level,.*,mcse_mean(,[a-z_\d]+)*\n/ },
  markdown: {
    label: "Summary as Markdown",
    suffix: "-summary.md",
    signature: /^## (?![^]*\n#)[^]*\n\| Quantity \| Mean \|.* MCSE \|\n(\|.*\n)+$/,
  },
  latex: {
    label: "Summary as LaTeX",
    suffix: "-summary.tex",
    signature:
      /^(?=[^]*\nQuantity & Mean &)((\n\\medskip\n)?\\begin\{tabular\}\{lr+\}\n((\\hline|.* \\\\)\n)+\\end\{tabular\}\n)+$/,
  },
  json: {
    label: "Report as JSON",
    suffix: "-report.json",
    signature: /^\{\n {2}"version": ".*",\n {2}"title": [^]*\n {2}"verdict": /,
  },
  draws: { label: "Draws as CSV (draws_df)", suffix: "-draws.csv", signature: /^.*,\.chain,\.iteration,\.draw\n/ },
  html: {
    label: "This view as HTML",
    suffix: ".html",
    signature: /^<!DOCTYPE html>\n(.*\n){5}<title>.* – Posterior Lens<\/title>\n/,
  },
  methods: {
    label: "Methods paragraph",
    suffix: "-methods.txt",
    signature: /^.* The software was Posterior Lens \S+\n(\nTo resolve or report:\n(- .*\n)+)?$/,
  },
  analysis: {
    label: "Saved analysis",
    suffix: ".posterior.json",
    signature: /^\{(?=[^]*"formatVersion"\s*:)[^]*"request"\s*:/,
  },
} as const satisfies Record<string, ExportDefinition>;

export type ExportFormat = keyof typeof EXPORTS;

export const EXPORT_FORMATS = Object.keys(EXPORTS) as ExportFormat[];

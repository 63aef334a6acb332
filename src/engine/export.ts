import { readFileSync } from "node:fs";
import type { Analysis } from "../core/results/analysis";
import { generateDrawsCsv } from "../core/format/draws-csv";
import type { ExportFormat } from "../core/format/formats";
import { formatMethodsParagraph } from "../core/format/methods-paragraph";
import { type PageAssets, renderStandalonePage } from "../core/format/page";
import { formatSummaryCsv, formatSummaryLatex, formatSummaryMarkdown } from "../core/format/summary";
import { assessAnalysis } from "../core/results/assessment";
import { createReport } from "../core/results/report";
import type { AnalysisRequest } from "../core/spec/request";
import { formatJson } from "../core/text/control-characters";
import { getAssetPath } from "./assets";
import { type ExportOptions, validateExportTargets } from "./export-targets";
import { createSavedAnalysis } from "./saved-files";
import type { Session } from "./session";
import { writeAtomically } from "./write-file";

type Writer = (analysis: Analysis, path: string, session: Session) => Promise<string> | Iterable<string>;

export function readPageAssets(): PageAssets {
  const [script, styles] = ["webview.js", "webview.css"].map((name) => readFileSync(getAssetPath(name), "utf8"));
  return { script, styles };
}

const WRITERS: Record<ExportFormat, Writer> = {
  csv: (analysis) => createReport(analysis).then(formatSummaryCsv),
  markdown: (analysis) => createReport(analysis).then(formatSummaryMarkdown),
  latex: (analysis) => createReport(analysis).then(formatSummaryLatex),
  json: (analysis) => createReport(analysis).then(formatJson),
  draws: generateDrawsCsv,
  async html(analysis) {
    const { findings } = await assessAnalysis(analysis);
    const loo = analysis.summary.loo ? await analysis.crossValidate() : undefined;
    return renderStandalonePage(
      analysis,
      readPageAssets(),
      crypto.randomUUID(),
      findings,
      await analysis.checkDesign(),
      loo,
    );
  },
  methods: async (analysis) => `${await formatMethodsParagraph(analysis)}\n`,
  analysis: ({ request }, path, session) => createSavedAnalysis(session, request, path),
};

export async function exportToFile(
  session: Session,
  request: AnalysisRequest,
  format: ExportFormat,
  path: string,
  options: ExportOptions = {},
): Promise<void> {
  const analysis = await session.analyze(request);
  const inputs = session.listInputs(request);
  validateExportTargets([{ format, path }], inputs, options);
  await writeAtomically(path, await WRITERS[format](analysis, path, session), inputs);
}

import * as vscode from "vscode";
import type { Finding } from "../core/finding";
import type { Analyses } from "./analyses";
import { convertPathToUri } from "./documents";
import type { OpenAnalysis } from "./open-analysis";

const SEVERITIES = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  info: vscode.DiagnosticSeverity.Information,
};

function createDiagnostic({ message, severity, code, line = 1 }: Finding): vscode.Diagnostic {
  const wholeLine = new vscode.Range(line - 1, 0, line - 1, 10_000);
  return Object.assign(new vscode.Diagnostic(wholeLine, message, SEVERITIES[severity]), {
    code,
    source: "Posterior Lens",
  });
}

/** Publishes the findings that point into a file in the Problems panel. */
export function reportProblems(analyses: Analyses): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection("posteriorLens");
  const cachedFindings = new Map<OpenAnalysis, { key: string; findings: Finding[] }>();

  function publishDiagnostics(): void {
    const findings = [...cachedFindings].flatMap(([{ state }, entry]) =>
      entry.findings.map((finding) => ({ ...finding, file: finding.file ?? state.request.chainFiles?.[0] })),
    );
    const distinct = new Map(
      findings.map((finding) => [JSON.stringify([finding.file, finding.line, finding.message]), finding]),
    );
    collection.clear();
    collection.set(
      [...distinct.values()].flatMap((finding) =>
        finding.file
          ? [[convertPathToUri(finding.file), [createDiagnostic(finding)]] as [vscode.Uri, vscode.Diagnostic[]]]
          : [],
      ),
    );
  }

  async function refreshFindings(analysis: OpenAnalysis): Promise<void> {
    const { runId, request, outdated } = analysis.state;
    const key = JSON.stringify([runId, request, outdated?.reason]);
    if (cachedFindings.get(analysis)?.key === key || !runId) return;
    const entry = { key, findings: cachedFindings.get(analysis)?.findings ?? [] };
    cachedFindings.set(analysis, entry);
    // A failure is shown by the posterior view.
    const overview = await analysis.query("overview").catch(() => undefined);
    // The lines of a previous run's findings are no longer in the files.
    const isPreviousRun = outdated?.reason === "restarted" || outdated?.reason === "deleted";
    entry.findings = overview && !isPreviousRun ? overview.findings : [];
    publishDiagnostics();
  }

  const listener = analyses.onDidChange(() => {
    const closed = [...cachedFindings.keys()].filter((analysis) => !analyses.all.includes(analysis));
    for (const analysis of closed) cachedFindings.delete(analysis);
    if (closed.length > 0) publishDiagnostics();
    for (const analysis of analyses.all) void refreshFindings(analysis);
  });
  return vscode.Disposable.from(collection, listener);
}

import type { Analysis } from "../results/analysis";
import { type Chain, getColumn } from "../draws/draws";
import { InputError } from "../errors";
import type { Finding } from "../finding";
import { LIMITS } from "../limits";
import { concatenate, range, sum } from "../math/arrays";
import type { PreparedModel } from "../models/prepared-model";
import { countRegressionValues } from "../models/regression/regression-data";
import { pack } from "../pack";
import type { AnalysisRequest } from "../spec/request";
import { type DesignCheck, EMPTY_DESIGN_CHECK } from "../results/design-check";
import { listPointwiseColumns, type PointwiseLoo } from "../results/loo/pointwise-loo";
import type { Run } from "../results/run";
import type { ReadDiagnostics } from "../io/csv/scan-table";
import { escapeJsonControls } from "../text/control-characters";
import { getBaseName, formatInteger } from "../text/text";
import { EMPTY_STYLE, escapeHtml } from "./escape";
import { redactDesignCheck, redactFinding, redactTable, removeDirectory, removeUnlistedQuantities } from "./redact";

/** The view's own script and style sheet. */
export interface PageAssets {
  script: string;
  styles: string;
}

/** A row's line, field, response and pointwise results. */
const VALUES_PER_LOO_ROW = 6;

/** Whole columns that a chain holds, the line numbers and iterations among them. */
function countChainColumns({
  draws: { quantities, logLikelihood = [], hamiltonian, iterationColumn, lineColumn },
}: Run): number {
  const { divergent, energy, treeDepth } = hamiltonian ?? {};
  const others = [divergent, energy, treeDepth, iterationColumn, lineColumn].map((column) => column ?? 0);
  return (
    1 +
    [...quantities, ...logLikelihood].reduce(
      (max, q) => Math.max(max, q.column, q.iterationColumn ?? 0),
      Math.max(...others),
    )
  );
}

function countDataValues(prepared: PreparedModel): number {
  switch (prepared.kind) {
    case "groups":
      return sum(prepared.data.groups.map(({ sample }) => 2 * (sample?.values.length ?? 0)));
    case "density":
      return prepared.grid.logDensities.length;
    case "regression":
      return countRegressionValues(prepared.data);
  }
}

/** How many numbers a page would have to hold. */
export function countRunValues(run: Run): number {
  const dataCount = run.prepared ? countDataValues(run.prepared) : 0;
  const { rowCount = 0, columns } = run.observedRows?.frame ?? {};
  return (
    dataCount +
    rowCount * ((columns?.size ?? 0) + VALUES_PER_LOO_ROW) +
    countChainColumns(run) * sum(run.draws.chains.map(({ rows }) => rows))
  );
}

/** A run without the spare capacity in its chains. */
export function compactRun(run: Run): Run {
  const columns = range(countChainColumns(run));
  const chains = run.draws.chains.map((chain): Chain => ({
    ...chain,
    values: concatenate(columns.map((column) => getColumn(chain, column))),
    stride: chain.rows,
  }));
  return { ...run, draws: { ...run.draws, chains } };
}

/** Each kind of model must say here what a page may hold of it. */
function redactModel(prepared: PreparedModel): { prepared: PreparedModel; table?: ReadDiagnostics } {
  switch (prepared.kind) {
    case "groups": {
      const table = prepared.data.table && redactTable(prepared.data.table);
      return { prepared: { ...prepared, data: { ...prepared.data, table } }, table };
    }
    case "regression": {
      const table = redactTable(prepared.table);
      return { prepared: { ...prepared, table }, table };
    }
    case "density":
      return { prepared };
  }
}

function createShareableRun(run: Run, request: AnalysisRequest, assessedFindings: Finding[]): Run {
  const { draws, findings } = run.prepared ? run : removeUnlistedQuantities(run, request, assessedFindings);
  const { prepared, table } = run.prepared ? redactModel(run.prepared) : {};
  const displayedColumns = new Set([
    ...draws.quantities.flatMap((q) => [q.column, q.iterationColumn]),
    ...(draws.logLikelihood ?? []).map(({ column }) => column),
    draws.iterationColumn,
    draws.lineColumn,
  ]);
  const { divergent, energy, treeDepth } = draws.hamiltonian ?? {};
  const unused = range(countChainColumns(run)).filter(
    (column) => !displayedColumns.has(column) && ![divergent, energy, treeDepth].includes(column),
  );
  const { chains } = compactRun(run).draws;
  for (const chain of chains) for (const column of unused) getColumn(chain, column).fill(0);
  return {
    title: run.title,
    observedRows: run.observedRows,
    storedLoo: run.storedLoo,
    request: {
      ...removeDirectory(request),
      summaryTable: request.summaryTable && getBaseName(request.summaryTable),
      chainFiles: request.chainFiles?.map(getBaseName),
    },
    prepared,
    draws: { ...draws, chains: chains.map(removeDirectory) },
    findings: findings.map((finding) => (prepared ? redactFinding(finding, table) : removeDirectory(finding))),
  };
}

/** The whole view as one file that works offline. */
export function renderStandalonePage(
  { run: wholeRun, request, cut }: Analysis,
  assets: PageAssets,
  nonce: string,
  assessedFindings: Finding[] = [],
  designCheck: DesignCheck = EMPTY_DESIGN_CHECK,
  loo?: PointwiseLoo,
): string {
  const run: Run = {
    ...wholeRun,
    draws: { ...wholeRun.draws, logLikelihood: loo?.names && listPointwiseColumns(wholeRun.draws) },
    observedRows: loo && wholeRun.observedRows,
    // An origin may name other sheets and directories.
    storedLoo: loo && { cut, loo: { ...loo, origin: loo.origin?.kind === "records" ? loo.origin : undefined } },
  };
  if (countRunValues(run) > LIMITS.exportedValues) {
    throw new InputError(
      `A page can hold ${formatInteger(LIMITS.exportedValues)} numbers, and this run has ${formatInteger(countRunValues(run))}. Use fewer draws or quantities, or export the summary.`,
    );
  }
  const data = { ...createShareableRun(run, request, assessedFindings), designCheck: redactDesignCheck(designCheck) };
  return renderPage("standalone", run.title, data, assets, nonce);
}

/** The view of the given `kind` with its `data`. */
export function renderPage(
  kind: string,
  title: string,
  data: unknown,
  { script, styles }: PageAssets,
  nonce: string,
): string {
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}' ${EMPTY_STYLE}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title)} – Posterior Lens</title>
<style nonce="${nonce}">${styles}</style>
</head>
<body data-page="${kind}">
<script type="application/json" id="run">${escapeJsonControls(pack(data)).replaceAll("<", "\\u003c")}</script>
<script nonce="${nonce}">${script}</script>
</body>
</html>
`;
}

import { extent } from "../math/arrays";
import type { AnalysisSpec, TableSpec } from "../spec/analysis-spec";
import { formatCount, formatInteger, formatList, getBaseName } from "../text/text";
import type { Analysis } from "./analysis";

/** What was analysed, in short parts. A part that does not apply is absent. */
export interface Description {
  source: string;
  rows?: string;
  model?: string;
  prior?: string;
  chains: string;
}

function formatRange(values: number[]): string {
  const [min, max] = extent(values);
  return min === max ? formatInteger(min) : `${formatInteger(min)} to ${formatInteger(max)}`;
}

/** "4 chains of 2,500 draws". */
export function formatChainCounts({ cut, draws }: Analysis): string {
  const kept = formatRange(cut.map(({ index, burnIn }) => draws.chains[index].rows - burnIn));
  return `${formatCount(cut.length, "chain")} of ${kept} ${kept === "1" ? "draw" : "draws"}`;
}

export function formatBurnIn({ cut }: Analysis): string {
  return formatRange(cut.map(({ burnIn }) => burnIn));
}

export function getTableSpec(spec: AnalysisSpec): TableSpec | undefined {
  if (spec.kind === "inspect") return undefined;
  if (spec.kind !== "groups") return spec.data;
  return "table" in spec.data ? spec.data.table : undefined;
}

function formatSource({ spec, run, draws, model }: Analysis): string {
  if (spec.kind === "inspect") return `${formatList(spec.data.files.map(getBaseName), 2)} (${draws.format})`;
  const file = getTableSpec(spec)?.file;
  const origin = model?.observations?.table?.layout.hints.origin;
  const before = getTableSpec(spec)?.before;
  const fileName =
    file &&
    [
      file === "-" ? "Standard input" : getBaseName(file),
      origin?.kind === "sheet" && `, sheet ${origin.sheet}`,
      before && ` against ${getBaseName(before)}`,
    ]
      .filter(Boolean)
      .join("");
  if (spec.kind === "density") return `Log density ${spec.model.logDensity}${fileName ? ` over ${fileName}` : ""}`;
  const data = spec.kind === "groups" ? spec.data : undefined;
  if (data?.kind === "simulation") return `Simulated with μ = ${data.simulation.mu}, σ = ${data.simulation.sigma}`;
  if (spec.kind === "regression" && spec.model.hasCellSummaries) return `Summaries in ${fileName}: ${run.title}`;
  if (data?.kind === "summaryTable") return `Summaries in ${fileName}`;
  if (fileName) return `${fileName}: ${run.title}`;
  if (data?.kind === "counts") return "Typed counts";
  return data?.kind === "summaries" ? "Summary statistics" : "Selected numbers";
}

function formatRows({ spec, model }: Analysis): string | undefined {
  if (!model?.observations) return undefined;
  const { n, areRows, censoredCount, groups, table } = model.observations;
  const { where, rows } = getTableSpec(spec) ?? {};
  const ranges = rows?.map(([from, to]) => (from === to ? `${from}` : `${from}–${to}`));
  return [
    formatCount(n, areRows ? "row" : "value"),
    groups && ` in ${formatCount(groups.length, "group")}`,
    ranges && ` from lines ${formatList(ranges, 3)}`,
    where && ` where ${where}`,
    censoredCount && `, ${formatInteger(censoredCount)} censored`,
    table && `, ${table.skipped ? formatInteger(table.skipped) : "none"} skipped`,
  ].join("");
}

export function describeAnalysis(analysis: Analysis): Description {
  const { spec, model } = analysis;
  const sampling = spec.kind === "inspect" ? undefined : spec.sampling;
  const chains = [
    model?.description.method,
    formatChainCounts(analysis),
    sampling && sampling.thin > 1 && `thinned by ${formatInteger(sampling.thin)}`,
    `burn-in ${formatBurnIn(analysis)}`,
    sampling && `seed ${sampling.seed}`,
  ];
  return {
    source: formatSource(analysis),
    rows: formatRows(analysis),
    model: model?.description.model,
    prior: model?.description.prior,
    chains: chains.filter(Boolean).join(", "),
  };
}

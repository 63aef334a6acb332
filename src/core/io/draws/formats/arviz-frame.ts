import { type Chain, getColumn, type Quantity } from "../../../draws/draws";
import { buildVariables, formatElementName, type QuantityDraft } from "../../../draws/variables";
import { range } from "../../../math/arrays";
import { assembleRows } from "../assemble-rows";
import { pickRows } from "../chains";
import type { DrawsTable } from "../draws-table";
import type { Assembled } from "../format";

const GROUP_NAME =
  /^(warmup_\w+|posterior(_predictive)?|sample_stats(_prior)?|prior(_predictive)?|log_likelihood|log_prior|predictions|unconstrained_posterior)$/;
/** A string in either kind of quotes, or a bare number or boolean, also inside a wrapper such as np.int64(…). */
const TUPLE_ITEM = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|(?<![\w.])(-?\d[\d.]*(?:e[-+]?\d+)?|True|False)/g;

export function isTupleHeader(header: string): boolean {
  return header.startsWith("('");
}

/** ArviZ names a column with a Python tuple, such as ('posterior', 'theta[0]', 'Choate'). */
function parseHeader(header: string, column: number): { group: string; draft: QuantityDraft } {
  const items = isTupleHeader(header)
    ? [...header.matchAll(TUPLE_ITEM)].map((match) => (match[1] ?? match[2] ?? match[3]).replace(/\\(.)/g, "$1"))
    : [];
  const hasGroup = items.length > 1 && GROUP_NAME.test(items[0]);
  const [name = header, ...labels] = items.slice(hasGroup ? 1 : 0);
  const group = hasGroup ? items[0] : "posterior";
  if (labels.length === 0) return { group, draft: { name, column } };
  const [, variable = name, position = "0"] = /^(.+)\[(\d+)[\d, ]*\]$/.exec(name) ?? [];
  const positionBase = Number(position);
  return { group, draft: { name: formatElementName(variable, labels), column, variable, labels, positionBase } };
}

/** ArviZ outer-joins its groups, which leaves rows where the posterior has no draw. */
function removeEmptyRows(chain: Chain, quantities: Quantity[], width: number): Chain {
  const columns = quantities.filter(({ role }) => role !== "sampler").map(({ column }) => getColumn(chain, column));
  const rows = range(chain.rows).filter((row) => columns.some((values) => !Number.isNaN(values[row])));
  return rows.length === chain.rows ? chain : pickRows(chain, width, rows);
}

/** The output of `InferenceData.to_dataframe`. */
export function assembleArvizFrame(tables: DrawsTable[]): Assembled {
  const columns = tables[0].names.map(parseHeader);
  const { draws, findings } = assembleRows(tables, {
    format: "ArviZ data frame",
    describeColumn(_header, column) {
      const { group, draft } = columns[column];
      return group === "posterior" ? draft : group === "sample_stats" ? { ...draft, role: "sampler" } : undefined;
    },
  });
  const chains = draws.chains.map((chain) => removeEmptyRows(chain, draws.quantities, columns.length + 1));
  const nonEmpty = chains.filter(({ rows }) => rows > 0);
  const pointwise = columns.filter(({ group }) => group === "log_likelihood");
  const logLikelihood = buildVariables(pointwise.map(({ draft }) => ({ ...draft, role: "logLikelihood" }))).quantities;
  return {
    draws: {
      ...draws,
      chains: nonEmpty.length > 0 ? nonEmpty : chains.slice(0, 1),
      logLikelihood: logLikelihood.length > 0 ? logLikelihood : undefined,
    },
    findings,
  };
}

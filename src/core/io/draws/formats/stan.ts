import { InputError, NoDrawsYetError } from "../../../errors";
import { type Finding, sortFindingsBySeverity } from "../../../finding";
import type { Row } from "../../csv/scanner/row";
import type { ByteSource } from "../../source";
import { formatInteger } from "../../../text/text";
import { compareFileNames, selectNumericQuantities, requireSameColumns, createUnfinishedFinding } from "../assemble";
import type { Quantity } from "../../../draws/draws";
import {
  classifySamplerColumns,
  findHamiltonianColumns,
  isStanSamplerName,
  type SamplerRole,
} from "../../../draws/sampler-columns";
import { convertTableToChain } from "../chains";
import type { DrawsTable } from "../draws-table";
import type { DrawsFormat } from "../format";
import { type Head, readHeadAfterTitle, createTableSpec } from "../head";

const LP_HEADER_PATTERN = /^"?lp__\b/i;

const NON_MCMC_METHODS: Record<string, string> = {
  optimize: "one optimised estimate",
  variational: "draws from a variational approximation",
  pathfinder: "draws from the Pathfinder approximation",
  laplace: "draws from a Laplace approximation",
  diagnose: "a gradient check",
  log_prob: "the log density and its gradient at given points",
};

/** Columns that identify such output where its settings are missing, or are RStan's. */
const METHOD_BY_COLUMN: Record<string, string> = {
  log_g__: "variational",
  lp_approx__: "pathfinder",
  log_q__: "laplace",
};

/** Refuses the output of any method of Stan's that makes no Markov chain. */
export function requireStanChain(fileName: string, names: string[], method?: string): void {
  const markerColumn = names.slice(0, 4).find((name) => Object.hasOwn(METHOD_BY_COLUMN, name));
  const detectedMethod = [method, markerColumn && METHOD_BY_COLUMN[markerColumn]].find(
    (name) => name && Object.hasOwn(NON_MCMC_METHODS, name),
  );
  if (!detectedMethod) return;
  throw new InputError(
    `${fileName} is the output of Stan's ${detectedMethod} method: ${NON_MCMC_METHODS[detectedMethod]}, not a Markov chain. ` +
      "R-hat and ESS do not apply to it. Inspect the output of method=sample.",
  );
}

/** The first value of a setting, in CmdStan's "key = value" or RStan's "key=value". */
function findSetting(comments: string[], ...keys: string[]): string | undefined {
  const pattern = new RegExp(`^#\\s*(?:${keys.join("|")})\\s*=\\s*([^\\s,;]*)`);
  return comments.map((comment) => pattern.exec(comment)?.[1]).find((value) => value !== undefined);
}

function getSetting(table: DrawsTable, ...keys: string[]): string | undefined {
  return findSetting(
    table.comments.map(({ text }) => text),
    ...keys,
  );
}

/** "y.2.3" is y[2,3], "t.1:2.1" is t[1].2[1] and "z.1.imag" is z[1].imag. */
export function parseStanQuantity(header: string, column: number): Quantity {
  const name = header
    .replace(/(?:\.\d+)+(?=$|[:.])/g, (indices) => `[${indices.slice(1).replaceAll(".", ",")}]`)
    .replace(/:(?=\d)/g, ".");
  return isStanSamplerName(header) ? { name, column, role: "sampler" } : { name, column };
}

/** If the sampler's columns have lost their underscores, they are found by name. A parameter may be named `chain`. */
function parseStanQuantities(headers: string[]): Quantity[] {
  const roles = classifySamplerColumns(headers.some(isStanSamplerName) ? [] : headers);
  const statisticRoles: (SamplerRole | undefined)[] = ["divergence", "treeDepth", "energy", "statistic"];
  return headers
    .map(parseStanQuantity)
    .map((quantity) =>
      statisticRoles.includes(roles.get(quantity.column)) ? { ...quantity, role: "sampler" } : quantity,
    );
}

interface ChainProgress {
  warmUp: number;
  finished: boolean;
  expectedRows: number;
  expectedWarmUp: number;
}

function getProgress(table: DrawsTable): ChainProgress {
  const getNumber = (...keys: string[]): number => Number(getSetting(table, ...keys) ?? NaN);
  const thin = getNumber("thin") || 1;
  const warmUpSteps = getNumber("num_warmup", "warmup");
  const samples = Number.isNaN(getNumber("num_samples")) ? getNumber("iter") - warmUpSteps : getNumber("num_samples");
  // Without a step size the layout is that of fixed_param, which has no warm-up whatever its header says.
  const savesWarmUp =
    /^(1|true)$/.test(getSetting(table, "save_warmup") ?? "") && table.names.some((name) => /^stepsize/i.test(name));
  const expectedWarmUp = savesWarmUp ? Math.ceil(warmUpSteps / thin) : 0;
  const expectedRows = expectedWarmUp + Math.ceil(samples / thin);
  const [marker, secondMarker] = table.comments.filter(({ text }) => text.includes("Adaptation terminated"));
  if (secondMarker) {
    throw new InputError(
      `${table.fileName} holds several of Stan's files joined together. Inspect the separate files, one for each chain.`,
    );
  }
  // Generated quantities have neither a count of rows nor, in most versions, a closing comment.
  const isGenerated = getSetting(table, "method") === "generate_quantities" && table.bareLine === undefined;
  return {
    warmUp: marker?.row ?? Math.min(table.rows, expectedWarmUp || 0),
    finished:
      isGenerated || table.comments.some(({ text }) => text.includes("Elapsed Time")) || table.rows >= expectedRows,
    expectedRows,
    expectedWarmUp,
  };
}

function checkRowCounts(tables: DrawsTable[]): Finding | undefined {
  for (const table of tables) {
    const { finished, warmUp, expectedRows, expectedWarmUp } = getProgress(table);
    if (!finished || Number.isNaN(expectedRows) || (table.rows === expectedRows && warmUp === expectedWarmUp)) continue;
    const message =
      `${table.fileName} has ${formatInteger(warmUp)} warm-up rows and ${formatInteger(table.rows - warmUp)} draws, but its settings call for ` +
      `${formatInteger(expectedWarmUp)} and ${formatInteger(expectedRows - expectedWarmUp)}. Check whether it was edited or cut.`;
    return { code: "row-count", severity: "warning", message, file: table.file, line: table.headerLine };
  }
  return undefined;
}

/** CmdStanR names a run's files by one timestamp and tag, and CmdStanPy by one timestamp. */
function getRunTag({ fileName }: DrawsTable): string | undefined {
  return /-(\d{12})-\d+-([\da-f ]{6,8})\.csv$|-(\d{14})_\d+\.csv$/.exec(fileName)?.slice(1).join();
}

/** A wildcard easily matches the files of several runs. */
function checkSameRun(tables: DrawsTable[]): Finding | undefined {
  const criteria = [
    { label: "models", values: tables.map((table) => getSetting(table, "model")) },
    { label: "runs", values: tables.map(getRunTag) },
  ];
  for (const { label, values } of criteria) {
    const first = values.findIndex((value) => value !== undefined);
    const other = tables.find((_, index) => values[index] !== undefined && values[index] !== values[first]);
    if (!other) continue;
    const message = `${tables[first].fileName} and ${other.fileName} come from different ${label}. Their draws are pooled, which is right only if the model and the data were the same.`;
    return { code: "mixed-runs", severity: "warning", message, file: other.file };
  }
  return undefined;
}

function sortByChainId(tables: DrawsTable[]): DrawsTable[] {
  const ids = new Map(tables.map((table) => [table, Number(getSetting(table, "id", "chain_id"))]));
  const distinct = new Set([...ids.values()].filter(Number.isFinite)).size === tables.length;
  return tables.toSorted(
    (a, b) => (distinct && Number(ids.get(a)) - Number(ids.get(b))) || compareFileNames(a.file, b.file),
  );
}

/** The first row, unless it is a title that was typed above the header. */
function findHeaderRow(source: ByteSource, head: Head): Row | undefined {
  const nextRow = LP_HEADER_PATTERN.test(head.first?.whole() ?? "")
    ? undefined
    : readHeadAfterTitle(source, head)?.first;
  return nextRow && LP_HEADER_PATTERN.test(nextRow.whole()) ? nextRow : head.first;
}

export const stan: DrawsFormat = {
  id: "stan",
  matches: ({ comments, first }) =>
    findSetting(comments, "stan_version_major", "sampler_t") !== undefined ||
    (comments.length > 0 && LP_HEADER_PATTERN.test(first?.whole() ?? "")),

  describe(source, head, { decimal }) {
    const { comments } = head;
    const first = findHeaderRow(source, head);
    const isEstimate = /Point Estimate/i.test(comments[0] ?? "");
    requireStanChain(source.name, [], isEstimate ? "optimize" : findSetting(comments, "method"));
    if (!first)
      throw new NoDrawsYetError(
        `${source.name} has Stan's settings, but no header or draws yet. Try again once sampling has begun.`,
      );
    const table = createTableSpec(source, first, decimal);
    requireStanChain(source.name, table.names);
    const last = table.names.at(-1) ?? "";
    if (last.startsWith("g_") && table.names.includes(`p_${last.slice(2)}`) && table.names.includes(last.slice(2))) {
      throw new InputError(
        `${source.name} is Stan's diagnostic file, of unconstrained values, momenta and gradients. Inspect the run's output file.`,
      );
    }
    return { ...table, comments: comments.map((text) => ({ row: 0, text })), endsLines: true };
  },

  assemble(unordered) {
    requireSameColumns(unordered);
    const tables = sortByChainId(unordered);
    const { quantities, variables, findings } = selectNumericQuantities(tables, parseStanQuantities(tables[0].names));
    const running = tables.filter((table) => !getProgress(table).finished);
    const describeRowCount = (table: DrawsTable): string => {
      const { expectedRows } = getProgress(table);
      return `has ${formatInteger(table.rows)}${Number.isNaN(expectedRows) ? "" : ` of its ${formatInteger(expectedRows)}`} rows`;
    };
    return {
      draws: {
        format: "Stan CSV",
        quantities,
        variables,
        chains: tables.map((table) => ({
          ...convertTableToChain(table),
          burnIn: getProgress(table).warmUp,
          isRunning: running.includes(table),
        })),
        hamiltonian: findHamiltonianColumns(
          quantities,
          tables.map((table) => Number(getSetting(table, "max_depth", "max_treedepth"))).find((limit) => limit > 0),
        ),
        thin: Number(getSetting(tables[0], "thin")) || 1,
        lineColumn: tables[0].names.length,
      },
      findings: sortFindingsBySeverity([
        createUnfinishedFinding(running[0], running[0] && describeRowCount(running[0])),
        checkRowCounts(tables),
        checkSameRun(tables),
        ...findings,
      ]),
    };
  },
};

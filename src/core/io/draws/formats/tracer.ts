import { InputError } from "../../../errors";
import { type Finding, sortFindingsBySeverity } from "../../../finding";
import { normalizeName } from "../../../text/text";
import type { Row } from "../../csv/scanner/row";
import { compareFileNames } from "../assemble";
import { assembleRows } from "../assemble-rows";
import type { DrawsTable } from "../draws-table";
import type { DrawsFormat } from "../format";
import { createTableSpec } from "../head";

interface Program {
  firstColumn: string;
  label: string;
  /** The share of the rows that the program's own summary drops. */
  burnInShare: number;
}

const PROGRAMS: Program[] = [
  { firstColumn: "state", label: "BEAST 1 log", burnInShare: 0.1 },
  { firstColumn: "Sample", label: "BEAST 2 log", burnInShare: 0.1 },
  { firstColumn: "Gen", label: "MrBayes log", burnInShare: 0.25 },
  { firstColumn: "Iteration", label: "RevBayes log", burnInShare: 0.1 },
];
/** These write no row until their burn-in has ended. */
const MCMCTREE: Program = { firstColumn: "Gen", label: "MCMCtree or BPP log", burnInShare: 0 };
const REPLICATE_COLUMN = "Replicate_ID";

function findProgram(firstColumn: string): Program | undefined {
  return PROGRAMS.find((program) => normalizeName(program.firstColumn) === normalizeName(firstColumn));
}

/** MrBayes writes an [ID: …] line, and the log-likelihood as its second column. MCMCtree and BPP write it last. */
function identifyProgram({ names, comments }: DrawsTable): Program {
  const program = findProgram(names[0]) as Program;
  const isMrBayes = comments.some(({ text }) => text.startsWith("[ID:")) || /^(LnL|lnLike)$/i.test(names[1] ?? "");
  return program.firstColumn === MCMCTREE.firstColumn && !isMrBayes ? MCMCTREE : program;
}

function createRaggedFinding({ file, fileName, raggedLine, names, fixedFields = 0 }: DrawsTable): Finding {
  const message =
    `A vector changes its length in ${fileName} (line ${raggedLine}), so the header no longer tells which value is which. ` +
    `Columns from ${names[fixedFields]} on are left out.`;
  return { code: "ragged-rows", severity: "warning", message, file, line: raggedLine };
}

/** The logs of BEAST, MrBayes, RevBayes, MCMCtree and BPP, which Tracer reads. */
export const tracer: DrawsFormat = {
  id: "tracer",
  matches({ comments, first }) {
    const line = first?.whole() ?? "";
    const [, name = "", separator] = /^"?(\w+) *"? *([\t,;])/.exec(line) ?? [];
    const program = findProgram(name);
    const isUnmodified = program?.firstColumn === name && (separator === "\t" || comments.length > 0);
    // A log that another program has saved again is still identified by its log-likelihood column.
    const isLog = isUnmodified || (program !== undefined && /\b(likelihood|LnL|lnLike)\b/i.test(line));
    return isLog && !/[\t,;] *"?\.?chain"? *([\t,;]|$)/i.test(line);
  },

  describe(source, { first, comments }, { decimal }) {
    const table = createTableSpec(source, first as Row, decimal);
    const firstVector = table.names.findIndex((name) => name.endsWith("]"));
    return {
      ...table,
      comments: comments.filter((text) => text.startsWith("[ID:")).map((text) => ({ row: 0, text })),
      fixedFields: normalizeName(table.names[0]) === "iteration" && firstVector > 1 ? firstVector : undefined,
    };
  },

  assemble(unordered) {
    const tables = unordered.toSorted((a, b) => compareFileNames(a.file, b.file));
    const combined = tables.find(({ names }) => names.includes(REPLICATE_COLUMN));
    if (combined && tables.some(({ names }) => !names.includes(REPLICATE_COLUMN))) {
      throw new InputError(`${combined.fileName} already combines the runs. Inspect it, or its parts, but not both.`);
    }
    const { label, burnInShare } = identifyProgram(tables[0]);
    const ragged = tables.find(({ raggedLine }) => raggedLine !== undefined);
    const { draws, findings } = assembleRows(tables, {
      format: label,
      fixedRoles: [[0, "iteration"]],
      describeColumn: (name, column) => (column < (ragged?.fixedFields ?? Infinity) ? { name, column } : undefined),
      getBurnIn: ({ rows }) => Math.floor(rows * burnInShare),
    });
    // In a combined log the first column counts the rows of all runs, not iterations.
    return {
      draws: combined ? { ...draws, thin: 1 } : draws,
      findings: sortFindingsBySeverity([ragged && createRaggedFinding(ragged), ...findings]),
    };
  },
};

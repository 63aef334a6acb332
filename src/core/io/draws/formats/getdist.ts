import { InputError, NoDrawsYetError } from "../../../errors";
import { formatCount } from "../../../text/text";
import { assembleRows } from "../assemble-rows";
import type { DrawsTable } from "../draws-table";
import type { DrawsFormat } from "../format";
import type { Head } from "../head";

const COBAYA_HEADER = /^#\s*weight\s+minuslogpost\s/;
const NUMBER_ROW = /^\s*(?:[-+]?(?:[\d.]+(?:e[-+]?\d+)?|nan|inf)(?:\s+|$)){3}/i;
/** MontePython separates the weight from the likelihood with two spaces, and the parameters with tabs. */
const MONTEPYTHON_ROW = /^\d+ {2}[-+\d.e]+\t/;

const splitFields = (line: string): string[] => line.trim().split(/\s+/);

/** The names that a chain file's `.paramnames` may have, as in root_1.txt or root.1.txt beside root.paramnames. */
export function listParamNamesCandidates(chainName: string): string[] {
  const stem = /^(.+)\.txt(\.gz)?$/i.exec(chainName)?.[1];
  return stem === undefined ? [] : [stem, stem.replace(/[._]\d+$/, "")].map((root) => `${root}.paramnames`);
}

/** Each line of a `.paramnames` file holds a name, with a trailing * if it is derived, and then a LaTeX label. */
function parseParamNames(text: string): string[] {
  const lines = text.split(/[\r\n]+/).filter((line) => !/^\s*(#|$)/.test(line));
  return lines.map((line) => splitFields(line)[0].replace(/\*$/, ""));
}

function findHeader({ comments }: Head): string | undefined {
  return comments.find((comment) => COBAYA_HEADER.test(comment));
}

/** MontePython's draws are not Markovian before the last update of the proposal, which it marks with a comment. */
function getLastProposalUpdate({ comments }: DrawsTable): number {
  return comments.findLast(({ text }) => text.includes("update proposal"))?.row ?? 0;
}

/** The chains of Cobaya, CosmoMC and MontePython: a weight, minus the log posterior, and then the parameters. */
export const getDist: DrawsFormat = {
  id: "getdist",
  matches(head) {
    const row = head.first?.whole() ?? "";
    if (findHeader(head)) return !/[,;]/.test(row);
    return MONTEPYTHON_ROW.test(row) || (head.paramNames !== undefined && NUMBER_ROW.test(row));
  },

  describe(source, head) {
    const { first, paramNames } = head;
    const header = findHeader(head);
    if (!first) throw new NoDrawsYetError(`${source.name} has no draws yet. Try again once sampling has begun.`);
    if (header === undefined && paramNames === undefined) {
      throw new InputError(
        `${source.name} is a MontePython chain, with a weight in its first column, but its .paramnames file was not found. Put that file in the same directory.`,
      );
    }
    const names = header
      ? splitFields(header.slice(1))
      : ["weight", "minuslogpost", ...parseParamNames(paramNames ?? "")];
    const fieldCount = splitFields(first.whole()).length;
    if (!header && fieldCount !== names.length && first.end <= source.size) {
      throw new InputError(
        `${source.name} has ${formatCount(fieldCount - 2, "column")} after the weight and the log posterior, but its .paramnames file has ${formatCount(names.length - 2, "name")}. They are not of one run.`,
      );
    }
    const start = { headerLine: 1, from: first.start, line: first.line };
    return { separator: "spaces", decimal: "point", names, comments: [], paramNames, ...start };
  },

  assemble: (tables) =>
    assembleRows(tables, {
      format: "GetDist chain",
      fixedRoles: [[0, "weight"]],
      getBurnIn: (_chain, table) => getLastProposalUpdate(table),
    }),
};

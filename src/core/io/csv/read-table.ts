import {
  type GroupObservations,
  mergeGroupObservations,
  PLOTTED_VALUES,
  shiftLines,
} from "../../data/group-observations";
import { InputError } from "../../errors";
import { LIMITS } from "../../limits";
import { sum } from "../../math/arrays";
import { formatInteger } from "../../text/text";
import type { ByteSource } from "../source";
import { CHUNK_BYTES, type ChunkRunner, countChunks, type PositionedChunk } from "./chunks";
import { formatTooManyGroupsError } from "./grouping";
import { createScanPlan, type ScanPlan, type TableSelection } from "./plan";
import { createNoCompleteRowError, type ReadDiagnostics, scanTable, validateScan } from "./scan-table";
import type { Layout } from "./structure/layout";

export type { ReadDiagnostics };

export interface TableGroup extends GroupObservations {
  labels: string[];
  /** Its index among the value columns. */
  column: number;
}

export interface GroupedTable {
  groups: TableGroup[];
  account: ReadDiagnostics;
}

/** Streams a table into the sufficient statistics of each group. */
export async function readTable(
  source: ByteSource,
  layout: Layout,
  selection: TableSelection,
  run: ChunkRunner,
  chunkBytes: number = CHUNK_BYTES,
): Promise<GroupedTable> {
  const plan = createScanPlan(layout, selection, source.name);
  // Selected lines can only be identified by counting from the top.
  const job = { plan, chunkBytes: selection.rows ? source.size : chunkBytes };
  plan.quota = Math.max(32, Math.ceil(PLOTTED_VALUES / countChunks(job)));
  // A large table is counted before its values are held.
  const isCountedFirst = selection.retainValues && countChunks(job) > 2;
  if (isCountedFirst) plan.needs.retainValues = false;
  let scan = await scanTable(source, job, run);
  validateScan(source, plan, scan);
  if (selection.retainValues) checkHeldValueLimit(source, scan.chunks);
  if (isCountedFirst) {
    plan.needs.retainValues = true;
    scan = await scanTable(source, job, run);
  }
  return { groups: mergeGroups(source, plan, scan.chunks), account: scan.account };
}

function checkHeldValueLimit(source: ByteSource, chunks: PositionedChunk[]): void {
  const valueCount = sum(chunks.flatMap((chunk) => chunk.groups.map(({ sample }) => sample.tally.n)));
  if (valueCount <= LIMITS.heldRows) return;
  throw new InputError(
    `${source.name} has ${formatInteger(valueCount)} values, and this model holds at most ${formatInteger(LIMITS.heldRows)}. Filter the rows, or use the normal model.`,
  );
}

function mergeGroups(source: ByteSource, plan: ScanPlan, chunks: PositionedChunk[]): TableGroup[] {
  const parts = new Map<string, { labels: string[]; column: number; samples: GroupObservations[] }>();
  for (const { groups, lineOffset } of chunks) {
    for (const { labels, column, sample } of groups) {
      const key = JSON.stringify([labels, column]);
      if (!parts.has(key)) parts.set(key, { labels, column, samples: [] });
      parts.get(key)?.samples.push(shiftLines(sample, lineOffset));
    }
  }
  if (parts.size === 0) throw createNoCompleteRowError(source);
  if (plan.by.length > 0 && parts.size > LIMITS.groups)
    throw new InputError(`In ${source.name}, ${formatTooManyGroupsError(plan)}`);
  return [...parts.values()].map(({ labels, column, samples }) => ({
    labels,
    column,
    ...mergeGroupObservations(samples),
  }));
}

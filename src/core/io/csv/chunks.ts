import type { ByteSource } from "../source";
import { type Chunk, type FrameReducer, scanChunk } from "./chunk";
import type { ScanPlan } from "./plan";
import { findNextLineStart } from "./scanner/blocks";

/** Fixed, so that sums are grouped in the same way, and give the same digits, on any number of cores. */
export const CHUNK_BYTES = 4 * 2 ** 20;

export interface ChunkJob {
  plan: ScanPlan;
  chunkBytes: number;
  /** The bytes of the only chunk to scan, if its first scan started within a quoted field. */
  rescan?: { from: number; to: number };
}

/** Scans chunks 0 to `count` − 1 with `scanNthChunk`, on as many threads as there are. */
export type ChunkRunner = (job: ChunkJob, count: number) => Promise<Chunk[]>;

export function countChunks({ plan: { layout }, chunkBytes }: ChunkJob): number {
  return Math.max(1, Math.ceil((layout.data.to - layout.data.from) / chunkBytes));
}

function getChunkBoundary({ plan: { layout }, chunkBytes }: ChunkJob, index: number): number {
  return Math.min(layout.data.from + index * chunkBytes, layout.data.to);
}

/** A later chunk assumes that its first line end is not quoted, and counts its lines from 0. */
export function scanNthChunk(source: ByteSource, job: ChunkJob, index: number, reduce?: FrameReducer): Chunk {
  const { plan, rescan } = job;
  if (rescan) return scanChunk(source, plan, { ...rescan, line: 0 }, reduce);
  const to = getChunkBoundary(job, index + 1);
  const span =
    index === 0
      ? { ...plan.layout.data, to }
      : { from: findNextLineStart(source, getChunkBoundary(job, index), to), to, line: 0 };
  return scanChunk(source, plan, span, reduce);
}

export interface PositionedChunk extends Chunk {
  /** What to add to its lines. */
  lineOffset: number;
}

/** The chunks, each starting where the one before it ended: one whose assumption was wrong is scanned again. */
export async function scanChunks(job: ChunkJob, run: ChunkRunner): Promise<PositionedChunk[]> {
  const chunks: PositionedChunk[] = [];
  let from = job.plan.layout.data.from;
  let lineOffset = 0;
  for (const [index, candidate] of (await run(job, countChunks(job))).entries()) {
    const to = getChunkBoundary(job, index + 1);
    if (index > 0 && from >= to) continue;
    const [chunk] = candidate.from === from ? [candidate] : await run({ ...job, rescan: { from, to } }, 1);
    chunks.push({ ...chunk, lineOffset });
    if (chunk.scanError) break;
    from = chunk.end;
    lineOffset += chunk.endLine;
  }
  return chunks;
}

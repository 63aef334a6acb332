import { createRequire } from "node:module";
import { InputError, NoDrawsYetError } from "../core/errors";
import { sortFindingsBySeverity } from "../core/finding";
import { HDF5_SIGNATURE } from "../core/io/detect-format";
import type { DrawsTable } from "../core/io/draws/draws-table";
import type { Assembled, ParseOptions } from "../core/io/draws/format";
import { readInferenceData } from "../core/io/draws/formats/inference-data";
import { readHead } from "../core/io/draws/head";
import { assembleTables, createEmptyTable, openTable } from "../core/io/draws/read-draws";
import { startsWith } from "../core/io/source";
import { sum } from "../core/math/arrays";
import { SETTLING_MS } from "../protocol/worker";
import { getAssetPath } from "./assets";
import { type ChainFile, openChainFiles } from "./open-chain-files";
import type { Reader } from "./table-files";
import { computeFileFingerprint, RestartTracker } from "./restarts";
import { closeFile, createFileSource, type OpenFile } from "./sources";

const BYTES_PER_MS = 100_000;

export interface ChainReadSpec extends ParseOptions {
  /** Paths, or wildcards, which are expanded again at each read. */
  chainFiles?: string[];
  /** Whether InferenceData's log_likelihood group is needed. */
  loo?: boolean;
  encoding?: string;
}

/** What the previous read left of one file. */
interface FileState {
  table: DrawsTable;
  fingerprint: string;
  size: number;
  modifiedMs?: number;
  hasGrown: boolean;
}

/** Reads a run's files. Each later call reads only the bytes that have been added since. */
export class ChainReader {
  /** Every file that was read, a CODA index and its chains included. */
  paths: string[] = [];
  private states = new Map<string, FileState>();
  private readonly restarts = new RestartTracker();

  constructor(
    private readonly reader: Reader,
    private readonly spec: ChainReadSpec,
    /** Whether the files may still be growing. */
    private readonly isLive: boolean,
  ) {}

  async read(): Promise<Assembled> {
    const openFiles: OpenFile[] = [];
    try {
      const { chainFiles, paths, findings } = await openChainFiles(
        this.spec.chainFiles ?? [],
        this.reader.contents,
        openFiles,
        this.spec.encoding,
      );
      this.paths = paths;
      const binary = chainFiles.find(({ file }) => startsWith(createFileSource(file), HDF5_SIGNATURE));
      if (binary && chainFiles.length > 1) {
        throw new InputError(
          `${binary.file.name} is InferenceData, which holds all its chains. Inspect it alone, or set runs side by side with Compare Runs or posterior-lens compare.`,
        );
      }
      if (binary) return await readNetcdf(binary, this.spec.loo ?? false);
      const restartFinding = this.restarts.check(chainFiles);
      const assembled = assembleTables(await this.readTables(chainFiles));
      const others = assembled.findings.filter(({ code }) => code !== restartFinding?.code);
      return { ...assembled, findings: sortFindingsBySeverity([restartFinding, ...others, ...findings]) };
    } finally {
      openFiles.forEach(closeFile);
    }
  }

  /** The table to append to: that of the previous read if the file has only grown since, and otherwise a new one. */
  private resumeTable(chainFile: ChainFile, state?: FileState): Pick<FileState, "table" | "hasGrown"> {
    const { path, file, stats, companions } = chainFile;
    const source = createFileSource(file);
    if (state) {
      const { table } = state;
      const isUnchanged = state.size === file.size && state.modifiedMs === stats?.mtimeMs;
      const isLonger = file.size > state.size && table.to === undefined;
      const hasSameNames =
        table.index === companions.index && (table.paramNames ?? companions.paramNames) === companions.paramNames;
      if (
        (isUnchanged || isLonger) &&
        hasSameNames &&
        state.fingerprint === computeFileFingerprint(source, table.from)
      ) {
        return { table, hasGrown: state.hasGrown || isLonger };
      }
    }
    return { table: openTable(path, source, { ...readHead(source), ...companions }, this.spec), hasGrown: false };
  }

  private async readTables(chainFiles: ChainFile[]): Promise<DrawsTable[]> {
    const { pool } = this.reader;
    // A table is modified as it is read, so after a failure none can be reused.
    const previousStates = this.states;
    this.states = new Map();
    const newBytes = chainFiles.map(({ path, file }) => Math.abs(file.size - (previousStates.get(path)?.size ?? 0)));
    const milliseconds = sum(newBytes) / BYTES_PER_MS;
    pool.prepare(2 * milliseconds);

    let pendingError: NoDrawsYetError | undefined;
    const started = chainFiles.flatMap((chainFile) => {
      try {
        return { chainFile, ...this.resumeTable(chainFile, previousStates.get(chainFile.path)) };
      } catch (error) {
        if (!(error instanceof NoDrawsYetError) || chainFile.companions.index !== undefined) throw error;
        pendingError ??= error;
        return [];
      }
    });
    if (pendingError && started.length === 0) throw pendingError;
    const jobs = started.map(({ chainFile: { file, stats }, table, hasGrown }) => {
      const settled = !this.isLive || !stats || (!hasGrown && Date.now() - stats.mtimeMs > SETTLING_MS);
      return { file, table, options: { settled, files: chainFiles.length } };
    });
    const work = { taskCount: jobs.length, milliseconds, activity: "Reading the draws" };
    const tables = await pool.run("drawsFile", jobs, work);

    const tableByFile = new Map(started.map(({ chainFile }, index) => [chainFile, tables[index]]));
    started.forEach(({ chainFile: { path, file, stats }, hasGrown }, index) => {
      const fingerprint = computeFileFingerprint(createFileSource(file), tables[index].from);
      const state = { table: tables[index], fingerprint, size: file.size, modifiedMs: stats?.mtimeMs, hasGrown };
      this.states.set(path, state);
      this.restarts.record(path, tables[index].from, fingerprint);
    });
    if (this.isLive && tables.every(({ rows }) => rows === 0)) {
      throw new NoDrawsYetError(`${tables[0].fileName} has no draws yet.`);
    }
    return chainFiles.map((chainFile) => {
      const { path, file } = chainFile;
      return (
        tableByFile.get(chainFile) ?? createEmptyTable(tables[0], path, file.name, readHead(createFileSource(file)))
      );
    });
  }
}

/** The HDF5 library is large, so it is a bundle of its own that is loaded on first use. */
async function readNetcdf({ path, file: { name }, stats }: ChainFile, withLogLikelihood: boolean): Promise<Assembled> {
  if (!stats)
    throw new InputError(`${name} is InferenceData, which can be read only from a file on disk. Save it first.`);
  const { readHdf5Groups } = createRequire(getAssetPath("hdf5.js"))("./hdf5.js") as typeof import("./hdf5");
  const createFilterError = (variableName: string, filterName: string): Error =>
    new InputError(
      `In ${name}, ${variableName} is compressed with ${filterName}, which is not supported. Save the file with zlib compression, or with none.`,
    );
  try {
    return await readHdf5Groups(path, createFilterError, (readGroup) =>
      readInferenceData(path, name, readGroup, withLogLikelihood),
    );
  } catch (error) {
    if (error instanceof InputError || error instanceof RangeError) throw error;
    throw new InputError(`${name} is damaged, or was cut short, and cannot be read as NetCDF. Save it again.`);
  }
}

import type { Assembled } from "../core/io/draws/format";
import { filterDraws } from "../core/io/draws/filter-draws";
import type { Run } from "../core/results/run";
import type { DrawsDataSpec } from "../core/spec/analysis-spec";
import type { AnalysisRequest } from "../core/spec/request";
import { getBaseName } from "../core/text/text";
import { ChainReader } from "./read-chains";
import type { Reader } from "./table-files";

/** The data stage of an inspection. It keeps the files' draws, and reads on as they grow. */
export class DrawsStage {
  private cached?: { key: string; chainReader: ChainReader; assembled: Assembled };

  constructor(
    private readonly reader: Reader,
    private readonly isLive: boolean,
  ) {}

  /** Every file that was read last, a CODA index and its chains included. */
  get paths(): string[] | undefined {
    return this.cached?.chainReader.paths;
  }

  async createRun(request: AnalysisRequest, spec: DrawsDataSpec): Promise<Run> {
    // Damage is passed over in columns that are not requested, so only `rows` needs no new reading.
    const key = JSON.stringify({ ...spec, rows: undefined, loo: request.loo });
    if (this.cached?.key !== key) {
      const chainReader = new ChainReader(this.reader, request, this.isLive);
      this.cached = { key, chainReader, assembled: await this.readChains(chainReader, spec.files) };
    }
    const { draws, findings } = this.cached.assembled;
    const { files } = spec;
    const title = getBaseName(files[0]) + (files.length > 1 ? ` and ${files.length - 1} more` : "");
    return { request, title, draws: filterDraws(draws, request), findings };
  }

  async readAppendedDraws(): Promise<void> {
    const { cached } = this;
    if (cached) cached.assembled = await this.readChains(cached.chainReader, cached.chainReader.paths);
  }

  private readChains(chainReader: ChainReader, paths: string[]): Promise<Assembled> {
    const listPaths = (): string[] => chainReader.paths;
    return this.reader.snapshots.track(paths, () => chainReader.read(), { listPaths, mayGrow: true });
  }
}

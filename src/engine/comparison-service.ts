import { InputError } from "../core/errors";
import type { ComparisonFormat } from "../core/format/comparison";
import { pack } from "../core/pack";
import type { ComparisonRequest } from "../core/spec/comparison-request";
import { type Comparison, runComparison } from "./comparison";
import { createSavedComparison, exportComparison, listComparisonInputs } from "./comparison-files";
import { Session, type SessionOptions } from "./session";
import type { InMemoryFiles } from "./sources";

export interface ComparisonResult {
  title: string;
  /** JSON, in which a value that does not exist is null. */
  report: string;
  packedView: string;
  inputPaths: string[];
}

/** The comparison that a worker thread serves. */
export class ComparisonService {
  private sessions: Session[] = [];
  private comparison?: Comparison;

  constructor(private readonly options: SessionOptions) {}

  /** With `contents`, every input is read again. Without, the runs must be those of the previous call. */
  readonly load = async (request: ComparisonRequest, contents?: InMemoryFiles): Promise<ComparisonResult> => {
    if (contents || this.sessions.length === 0)
      this.sessions = request.runs.map(() => new Session({ ...this.options, contents }));
    this.comparison = undefined;
    const comparison = (this.comparison = await runComparison(request, {}, this.sessions));
    return {
      title: comparison.report.title,
      report: JSON.stringify(comparison.report),
      packedView: pack(await comparison.createView()),
      inputPaths: listComparisonInputs(comparison),
    };
  };

  readonly exportToFile = (format: ComparisonFormat, path: string, force?: boolean): Promise<void> =>
    exportComparison(this.getComparison(), format, path, { force });

  readonly serialize = (path: string): Promise<string> => createSavedComparison(this.getComparison(), path);

  private getComparison(): Comparison {
    if (!this.comparison) throw new InputError("This comparison has no result to export. Run it again first.");
    return this.comparison;
  }
}

import { InputError } from "../../../errors";
import { quoteText } from "../../../text/text";

/** One benchmark's times, in seconds. */
export interface Benchmark {
  name: string;
  /** Identifies it in another file, if `name` may not. */
  fullName?: string;
  /** Absent if the file has only aggregates. */
  times?: number[];
  summary?: { n: number; mean: number; sd: number };
  /** Reads on from its name. */
  warning?: string;
}

export interface BenchmarkTool {
  name: string;
  /** How to get several measurements of each benchmark. */
  repetitionAdvice: string;
  /** Returns undefined if another tool wrote `document`. */
  read(document: unknown): Benchmark[] | undefined;
}

const UNITS_PER_SECOND: Record<string, number> = { ns: 1e9, us: 1e6, ms: 1e3, s: 1, min: 1 / 60, hr: 1 / 3600 };

export function convertToSeconds(time: number, unit: string): number {
  if (Object.hasOwn(UNITS_PER_SECOND, unit)) return time / UNITS_PER_SECOND[unit];
  throw new InputError(`The benchmark results have the unit ${quoteText(unit)}, which is not a time.`);
}

import type { Finding } from "../core/finding";
import { type ByteSource, readBytes } from "../core/io/source";
import { formatList } from "../core/text/text";
import type { ChainFile } from "./open-chain-files";
import { createFileSource } from "./sources";

/** The first bytes of a file and those before `offset`, which tell a replaced file from one that grew. */
export function computeFileFingerprint(source: ByteSource, offset: number): string {
  const length = Math.min(offset, 4096);
  return Buffer.concat([readBytes(source, 0, length), readBytes(source, offset - length, length)]).toString("latin1");
}

/** Chains that run one after another overwrite their files in turn, so that for a while the files mix two runs. */
export class RestartTracker {
  private readonly fingerprints = new Map<string, { offset: number; text: string }>();
  private readonly rewrittenPaths = new Set<string>();

  record(path: string, offset: number, text: string): void {
    this.fingerprints.set(path, { offset, text });
  }

  /** Compares the files with their recorded fingerprints. Returns a finding while only some have been rewritten. */
  check(chainFiles: ChainFile[]): Finding | undefined {
    const { fingerprints, rewrittenPaths } = this;
    for (const { path, file } of chainFiles) {
      const recorded = fingerprints.get(path);
      if (!recorded || recorded.text === computeFileFingerprint(createFileSource(file), recorded.offset)) continue;
      rewrittenPaths.add(path);
      fingerprints.delete(path);
    }
    const rewritten = chainFiles.filter(({ path }) => rewrittenPaths.has(path));
    const unchanged = chainFiles.filter(({ path }) => fingerprints.has(path) && !rewrittenPaths.has(path));
    if (unchanged.length === 0) rewrittenPaths.clear();
    if (rewritten.length === 0 || unchanged.length === 0) return undefined;
    const [left, right] = [rewritten, unchanged].map((files) =>
      formatList(
        files.map(({ file }) => file.name),
        3,
      ),
    );
    const message = `Since this analysis was opened, ${left} started again but ${right} did not, so the figures may mix two runs. Wait for the other chains to start, or run the analysis again.`;
    return { code: "mixed-runs", severity: "warning", message };
  }
}

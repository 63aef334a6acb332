// A side is { label, command, read(output), before?() }. `read` parses its output into statistics by name.
import { join } from "node:path";
import { measureProcess } from "./measure.mjs";
import { ROOT } from "./paths.mjs";

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Our command line as a side. */
export function createCliSide(args, read) {
  const command = [process.execPath, join(ROOT, "dist/cli.js"), ...args.map(String), "--json"];
  return { command, read: (output) => read(JSON.parse(output)) };
}

export function assertClose(name, actual, expected, tolerance) {
  if (!(Math.abs(actual - expected) <= tolerance))
    throw new Error(`${name} is ${actual}; expected ${expected} ± ${tolerance}.`);
}

/** Runs the two sides alternately, so that load changes affect both, and checks their answers. */
export function compareSides({ subject, peer, assertAgreement }, runs) {
  const sides = [subject, peer].map((side) => ({ ...side, trials: [] }));
  for (let run = 0; run < runs; run++) {
    for (const side of sides) {
      side.before?.();
      const { output, ...trial } = measureProcess(side.command);
      side.trials.push(trial);
      side.answer ??= side.read(output);
    }
  }
  assertAgreement(sides[0].answer, sides[1].answer);
  const [subjectResult, peerResult] = sides.map(({ label, answer, trials }) => ({
    label,
    answer,
    seconds: median(trials.map(({ seconds }) => seconds)),
    megabytes: Math.max(...trials.map(({ megabytes }) => megabytes)),
  }));
  return { subject: subjectResult, peer: peerResult };
}

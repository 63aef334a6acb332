import { availableParallelism, cpus } from "node:os";

const HEADINGS = ["Case", "Work", "Ours", "Against", "Its figures", "Ratio", "Target", "Holds"];
const formatInteger = (value) => Math.round(value).toLocaleString("en-US");

function formatMeasurement({ seconds, megabytes }, ess) {
  const memory = Number.isNaN(megabytes) ? [] : [`${formatInteger(megabytes)} MB`];
  return [`${seconds.toFixed(2)} s`, ...memory, ...(ess ? [`${formatInteger(ess / seconds)} ESS/s`] : [])].join(", ");
}

/** The ratio is our speed over the peer's. `target.ratio` is its minimum, and `target.megabytes` our maximum memory. */
function evaluateTarget({ name, work, target, subject, peer, getEss, missing, failure }) {
  const goal = `${target.ratio}×${target.megabytes ? `, under ${formatInteger(target.megabytes)} MB` : ""}`;
  if (!subject) return { passed: !failure, cells: [name, work, "", "", "", "", goal, missing ? "not run" : "failed"] };
  const [subjectEss, peerEss] = [subject, peer].map(({ answer }) => getEss?.(answer));
  const ratio = (peer.seconds / subject.seconds) * (getEss ? subjectEss / peerEss : 1);
  const misses = [
    ...(ratio >= target.ratio ? [] : ["speed"]),
    ...(subject.megabytes >= target.megabytes ? ["memory"] : []),
  ];
  const unmeasured = target.megabytes && Number.isNaN(subject.megabytes) ? " (memory needs GNU time)" : "";
  const verdict = (misses.length > 0 ? `no: ${misses.join(", ")}` : "yes") + unmeasured;
  const sides = [formatMeasurement(subject, subjectEss), peer.label, formatMeasurement(peer, peerEss)];
  return { passed: misses.length === 0, cells: [name, work, ...sides, `${ratio.toPrecision(3)}×`, goal, verdict] };
}

/** Returns whether every case that could be run met its target. */
export function printResults(results, runs) {
  const rows = results.map(evaluateTarget);
  const machine = `${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.versions.node}`;
  console.log(`\n${machine}. Whole processes: the median time and the peak memory of ${runs} runs.\n`);
  for (const cells of [HEADINGS, HEADINGS.map(() => "---"), ...rows.map((row) => row.cells)]) {
    console.log(`| ${cells.join(" | ")} |`);
  }
  for (const { name, missing, failure } of results) {
    if (missing) console.log(`\n${name} was not run. It requires ${missing}.`);
    if (failure) console.log(`\n${name} failed. ${failure}`);
  }
  return rows.every(({ passed }) => passed);
}

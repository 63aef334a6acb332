// Diagnosing Stan's CSV files, against the peer that is fastest for each shape.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createCliSide } from "../compare.mjs";
import { writeStanChains } from "../inputs.mjs";
import { CACHE } from "../paths.mjs";
import { findCmdStan, createPythonSide } from "../peers.mjs";
import { parseCsvSummary, parseReportSummary, assertSameDraws } from "../summaries.mjs";

const SAMPLER_COLUMNS = 7;

/** Three times the draws as doubles, and 150 MB. */
export const computeMemoryLimit = (draws, parameters) =>
  (3 * 8 * 4 * draws * (parameters + SAMPLER_COLUMNS)) / 1e6 + 150;

export const createInspectSide = (files) => createCliSide(["inspect", ...files], parseReportSummary);

export function createStansummarySide(files) {
  const { version, stansummary: program } = findCmdStan();
  const summary = join(CACHE, "stansummary.csv");
  return {
    label: `stansummary ${version}`,
    command: [program, "--sig_figs", "8", "--csv_filename", summary, ...files],
    before: () => rmSync(summary, { force: true }),
    read: () => parseCsvSummary(readFileSync(summary, "utf8")),
  };
}

const createArvizSide = (files) => ({
  ...createPythonSide(["ArviZ", "Polars"], "summarise_draws.py", ...files),
  read: parseCsvSummary,
});

function defineCase(name, work, createPeerSide, draws, parameters) {
  function prepare() {
    const files = writeStanChains(draws, parameters);
    return { peer: createPeerSide(files), subject: createInspectSide(files), assertAgreement: assertSameDraws };
  }
  return { name, work, target: { ratio: 5, megabytes: computeMemoryLimit(draws, parameters) }, prepare };
}

export const DRAWS_CASES = [
  defineCase("draws-wide", "4 × 1,000 draws of 2,000 parameters", createStansummarySide, 1000, 2000),
  defineCase("draws-long", "4 × 250,000 draws of 5 parameters", createArvizSide, 250_000, 5),
];

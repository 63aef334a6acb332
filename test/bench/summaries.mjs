// Each side's summary of draws, in one form: a map from a quantity's name to its mean, sd, mcse, rhat and ess.
import { parse } from "csv-parse/sync";
import { assertClose } from "./compare.mjs";

export function parseReportSummary({ quantities }) {
  return new Map(quantities.map(({ name, draws }) => [name, { ...draws, mcse: draws.mcseMean, ess: draws.essBulk }]));
}

const HEADINGS = {
  mean: ["mean", "Mean"],
  sd: ["sd", "StdDev"],
  mcse: ["mcse_mean", "MCSE"],
  rhat: ["rhat", "r_hat", "R_hat"],
  ess: ["ess_bulk", "ESS_bulk"],
};

/** The CSV that posterior, ArviZ or stansummary writes, with the names in its first column. */
export function parseCsvSummary(text) {
  const [headings, ...rows] = parse(text, { comment: "#", skip_empty_lines: true });
  const columns = Object.entries(HEADINGS).map(([field, names]) => [
    field,
    headings.findIndex((h) => names.includes(h)),
  ]);
  return new Map(
    rows.map((row) => [
      row[0].replace(/\.(\d+)$/, "[$1]"),
      Object.fromEntries(columns.map(([field, column]) => [field, Number(row[column])])),
    ]),
  );
}

/** Different draws of one posterior: the means assertAgreement within five Monte Carlo errors, where they exist. */
export function assertSamePosterior(subject, peer) {
  for (const [name, { mean, mcse }] of subject) {
    if (!peer.has(name)) throw new Error(`The peer did not summarise ${name}.`);
    if (mcse === null) continue;
    assertClose(`the mean of ${name}`, mean, peer.get(name).mean, 5 * Math.hypot(mcse, peer.get(name).mcse));
  }
}

/** The same draws: the figures assertAgreement, but for the programs' small differences in where the ESS sum ends. */
export function assertSameDraws(subject, peer) {
  for (const [name, figures] of subject) {
    const tolerances = { mean: 1e-4 * figures.sd, sd: 1e-4 * figures.sd, rhat: 1e-3, ess: 0.05 * figures.ess };
    for (const [field, tolerance] of Object.entries(tolerances)) {
      assertClose(`${field} of ${name}`, figures[field], peer.get(name)?.[field], tolerance);
    }
  }
}

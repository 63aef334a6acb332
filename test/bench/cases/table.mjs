// One column of a large table. Polars only takes its mean and variance; we go on to the whole analysis.
import { createCliSide, assertClose } from "../compare.mjs";
import { writeLargeTable } from "../inputs.mjs";
import { createPythonSide } from "../peers.mjs";

export const ROWS = 4_000_000;

export function createAnalyzeSide(file, options = []) {
  const read = ({ data }) => Object.fromEntries((data.groups ?? [data]).map((group) => [group.name ?? "all", group]));
  return createCliSide(["analyze", file, "--column", "value", ...options], read);
}

export function assertSameMoments(subject, peer) {
  assertClose("the number of groups", Object.keys(subject).length, Object.keys(peer).length, 0);
  for (const [name, { n, mean, sd }] of Object.entries(subject)) {
    assertClose(`n of ${name}`, n, peer[name]?.n, 0);
    assertClose(`the mean of ${name}`, mean, peer[name].mean, 1e-9 * sd);
    assertClose(`the variance of ${name}`, sd ** 2, peer[name].variance, 1e-9 * sd ** 2);
  }
}

function defineCase(variant, work, options) {
  function prepare() {
    const file = writeLargeTable(ROWS, variant === "comma");
    const peer = { ...createPythonSide(["Polars"], "scan_table.py", file, variant), read: JSON.parse };
    return { peer, subject: createAnalyzeSide(file, options), assertAgreement: assertSameMoments };
  }
  return { name: `table-${variant}`, work, target: { ratio: 1, megabytes: 200 }, prepare };
}

export const TABLE_CASES = [
  defineCase("plain", "One column of 4 million rows, 225 MB"),
  defineCase("grouped", "The same in 5 groups", ["--by", "site"]),
  defineCase("filtered", "The same where dose > 5", ["--where", "dose > 5"]),
  defineCase("comma", "The same with decimal commas"),
];

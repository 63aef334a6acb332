// Seeded input files. Each is made on first use, and kept.
import { closeSync, existsSync, openSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CACHE } from "./paths.mjs";

/** Marsaglia's xorshift, which is plenty for test data. */
function createRandomGenerator(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  const uniform = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  return { uniform, normal, pick: (items) => items[Math.floor(uniform() * items.length)] };
}

export function writeCachedInput(name, { head, rows, row, foot = "", seed = 1 }) {
  const path = join(CACHE, name);
  if (existsSync(path)) return path;
  const random = createRandomGenerator(seed);
  const file = openSync(`${path}.part`, "w");
  let text = `${head}\n`;
  for (let index = 0; index < rows; index++) {
    text += `${row(random, index)}\n`;
    if (text.length < 2 ** 16) continue;
    writeFileSync(file, text);
    text = "";
  }
  writeFileSync(file, text + foot);
  closeSync(file);
  renameSync(`${path}.part`, path);
  return path;
}

export function writeNormalColumn() {
  return writeCachedInput("normal.csv", { head: "y", rows: 1000, row: ({ normal }) => (10 + 2 * normal()).toFixed(4) });
}

export function writeFiftyGroups() {
  const row = ({ normal }, index) => `g${index % 50},${(10 + (index % 50) / 10 + 2 * normal()).toFixed(4)}`;
  return writeCachedInput("groups.csv", { head: "group,y", rows: 5000, row });
}

/** Student-t with 3 degrees of freedom. */
export function writeHeavyTailedColumn() {
  const row = ({ normal }) =>
    (10 + (2 * normal() * Math.sqrt(3)) / Math.hypot(normal(), normal(), normal())).toFixed(4);
  return writeCachedInput("heavy-tailed.csv", { head: "y", rows: 1000, row });
}

const SITES = ["north", "south", "east", "west", "center"];
const NOTES = ["ok", "ok", "checked", "repeat", '"late, wet"', '"said ""no"""', "", "fine"];

/** About 56 bytes a row: ids, dates, text that is sometimes quoted, and decimals. */
export function writeLargeTable(rows, decimalComma = false) {
  const separator = decimalComma ? ";" : ",";
  const decimal = (value, digits) => (decimalComma ? value.toFixed(digits).replace(".", ",") : value.toFixed(digits));
  const dates = Array.from({ length: 1500 }, (_, day) =>
    new Date(Date.UTC(2020, 0, 1 + day)).toISOString().slice(0, 10),
  );
  return writeCachedInput(`table-${rows}${decimalComma ? "-comma" : ""}.csv`, {
    head: ["id", "date", "site", "note", "dose", "value", "weight", "batch"].join(separator),
    rows,
    row: ({ uniform, normal, pick }, index) =>
      [
        index + 1,
        pick(dates),
        pick(SITES),
        pick(NOTES),
        decimal(10 * uniform(), 2),
        decimal(100 + 15 * normal(), 4),
        decimal(50 + 40 * uniform(), 2),
        `B${100 + (index % 900)}`,
      ].join(separator),
  });
}

/** Four chains as CmdStan writes them. The parameters' autocorrelations run from −0.3 to 0.98. */
export function writeStanChains(draws, parameters) {
  const correlations = Array.from({ length: parameters }, (_, index) => -0.3 + (1.28 * index) / (parameters - 1));
  const names = correlations.map((_, index) => `theta.${index + 1}`);
  return [1, 2, 3, 4].map((chain) => {
    const state = [];
    const head = `# stan_version_major = 2
# stan_version_minor = 36
# stan_version_patch = 0
# model = bench_model
# method = sample (Default)
#   sample
#     num_samples = ${draws}
#     num_warmup = 1000 (Default)
#     save_warmup = false (Default)
#     thin = 1 (Default)
#     algorithm = hmc (Default)
#       hmc
#         engine = nuts (Default)
#           nuts
#             max_depth = 10 (Default)
# id = ${chain}
lp__,accept_stat__,stepsize__,treedepth__,n_leapfrog__,divergent__,energy__,${names}
# Adaptation terminated
# Step size = 0.35
# Diagonal elements of inverse mass matrix:
# ${names.map(() => 1).join(", ")}`;
    const row = ({ uniform, normal }) => {
      const values = correlations.map((rho, index) => {
        state[index] = index in state ? rho * state[index] + Math.sqrt(1 - rho * rho) * normal() : normal();
        return state[index].toPrecision(6);
      });
      const [lp, accepted, energy] = [-20 + normal(), 0.8 + 0.2 * uniform(), 25 + normal()].map((x) =>
        x.toPrecision(6),
      );
      return `${lp},${accepted},0.35,3,7,0,${energy},${values}`;
    };
    const foot =
      "# \n#  Elapsed Time: 1 seconds (Warm-up)\n#                1 seconds (Sampling)\n#                2 seconds (Total)\n# \n";
    return writeCachedInput(`stan-${draws}x${parameters}_${chain}.csv`, { head, rows: draws, row, foot, seed: chain });
  });
}

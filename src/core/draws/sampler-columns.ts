import { normalizeName } from "../text/text";
import type { Quantity, SamplerColumns } from "./draws";

/** What a column that belongs to the sampler, and not to the model, records. */
export type SamplerRole =
  | "chain"
  | "iteration"
  | "counter"
  | "warmup"
  | "weight"
  | "logWeight"
  | "divergence"
  | "treeDepth"
  | "depthLimit"
  | "energy"
  | "timing"
  | "statistic";

type NamesByRole = Partial<Record<SamplerRole, string[]>>;

interface NamingConvention {
  /** Names, in lower case, that no model would give a parameter. */
  reserved?: NamesByRole;
  /** Names that a parameter could have too. They apply only beside a reserved name or one of `markers`. */
  ambiguous?: NamesByRole;
  markers?: string[];
}

/** The one table of sampler column names. Within a role, an earlier name takes precedence. */
const CONVENTIONS: NamingConvention[] = [
  // posterior, ArviZ, CmdStanPy, PyStan, Turing, R and pandas. A reader validates these against the column's values.
  {
    reserved: {
      chain: [".chain", "chain", "chain__", "chain_id", "replicate_id"],
      iteration: [".iteration", "iter__", "iteration", "iter", "draw"],
      counter: ["", ".draw", "draw__", "unnamed:_0"],
      warmup: ["warmup", "warmup__", ".warmup", "is_warmup", "is_adapt"],
      logWeight: [".log_weight", "log_weight", "log_weights", "logwt"],
    },
  },
  // Stan, and our own NUTS. Any other name that ends in "__", except lp__, is a "statistic".
  { reserved: { divergence: ["divergent__", "n_divergent__"], treeDepth: ["treedepth__"], energy: ["energy__"] } },
  // Stan's names, after a spreadsheet or R's `clean_names` has removed their underscores.
  {
    markers: ["accept_stat", "n_leapfrog"],
    ambiguous: {
      divergence: ["divergent"],
      treeDepth: ["treedepth"],
      energy: ["energy"],
      statistic: ["accept_stat", "stepsize", "n_leapfrog"],
    },
  },
  // ArviZ's sample_stats (PyMC, nutpie, NumPyro), and Turing.
  {
    reserved: {
      divergence: ["diverging", "numerical_error"],
      depthLimit: ["reached_max_treedepth", "reached_max_tree_depth", "maxdepth_reached"],
      energy: ["hamiltonian_energy"],
      timing: ["perf_counter_start", "perf_counter_diff", "process_time_diff"],
      statistic: [
        ...["is_accept", "nom_step_size", "hamiltonian_energy_error", "max_hamiltonian_energy_error"],
        ...["step_size_bar", "mean_tree_accept", "mean_tree_accept_sym", "max_energy_error", "index_in_trajectory"],
        ...["mean_accept_prob", "adapt_state.step_size", "smallest_eigval", "largest_eigval"],
      ],
    },
    ambiguous: {
      warmup: ["tune", "tuning"],
      treeDepth: ["tree_depth", "depth"],
      energy: ["energy"],
      statistic: [
        ...["lp", "logp", "log_density", "logjoint", "logprior", "loglikelihood", "potential_energy", "energy_error"],
        ...["n_steps", "num_steps", "tree_size", "step_size", "acceptance_rate", "accept_prob", "divergences"],
      ],
    },
  },
  // BAMM.
  { markers: ["n_shifts"], ambiguous: { iteration: ["generation"], statistic: ["acceptrate"] } },
  // PhyloBayes.
  { markers: ["topo", "treegen"], ambiguous: { iteration: ["cycle"], counter: ["treegen"], timing: ["time", "topo"] } },
  // Cobaya, GetDist and MontePython.
  { markers: ["minuslogpost", "minusloglike", "-loglkl"], ambiguous: { weight: ["weight", "weights"] } },
];

/** Variables that hold one log-likelihood for each observation. */
export const LOG_LIKELIHOOD_NAMES = ["log_lik", "loglik", "log_likelihood"];

const listEntries = (namesByRole: NamesByRole = {}): [string, SamplerRole][] =>
  Object.entries(namesByRole).flatMap(([role, names]) =>
    names.map((name): [string, SamplerRole] => [name, role as SamplerRole]),
  );

/** Stan reserves names that end in two underscores. Its lp__ is diagnosed like a parameter. */
export function isStanSamplerName(name: string): boolean {
  return name.endsWith("__") && name.toLowerCase() !== "lp__";
}

/**
 * The role of each of `names` that is a sampler's column, by index and in order of precedence.
 * `allSampler` says that none of `names` is a parameter, so that ambiguous names apply without a marker.
 */
export function classifySamplerColumns(names: readonly string[], allSampler = false): Map<number, SamplerRole> {
  const indexByKey = new Map<string, number>();
  // PhyloBayes starts some of its names with "#", and a spreadsheet user may write "Numerical Error".
  for (let index = names.length - 1; index >= 0; index--) {
    indexByKey.set(normalizeName(names[index]).replace(/^#\s*/, "").replaceAll(" ", "_"), index);
  }
  const roles = new Map<number, SamplerRole>();
  for (const { reserved, ambiguous, markers = [] } of CONVENTIONS) {
    const entries = listEntries(reserved);
    const isMarked = [...markers, ...entries.map(([key]) => key)].some((key) => indexByKey.has(key));
    if (allSampler || isMarked) entries.push(...listEntries(ambiguous));
    for (const [key, role] of entries) if (indexByKey.has(key)) roles.set(indexByKey.get(key) as number, role);
  }
  names.forEach((name, index) => {
    if (isStanSamplerName(name) && !roles.has(index)) roles.set(index, "statistic");
  });
  return roles;
}

export function findRoleIndex(roles: Map<number, SamplerRole>, role: SamplerRole): number | undefined {
  return [...roles].find((entry) => entry[1] === role)?.[0];
}

/** Finds the Hamiltonian diagnostics among the quantities whose role is "sampler". A missing one does not mean zero. */
export function findHamiltonianColumns(quantities: Quantity[], maxDepth?: number): SamplerColumns {
  const statistics = quantities.filter(({ role }) => role === "sampler");
  const names = statistics.map(({ name, variable }) => variable ?? name);
  const roles = classifySamplerColumns(names, true);
  const findColumns = (role: SamplerRole): number[] => {
    const name = names[findRoleIndex(roles, role) ?? -1];
    return statistics.filter((_, index) => names[index] === name).map(({ column }) => column);
  };
  const [energy, ...otherEnergies] = findColumns("energy");
  const [depthLimit] = findColumns("depthLimit");
  return {
    divergent: findColumns("divergence")[0],
    energy,
    ...(otherEnergies.length > 0 && { otherEnergies }),
    // A flag for reaching the limit is equivalent to a depth of 0 or 1 with a limit of 1.
    treeDepth: depthLimit ?? findColumns("treeDepth")[0],
    maxDepth: depthLimit === undefined ? maxDepth : 1,
  };
}

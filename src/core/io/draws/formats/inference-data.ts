import {
  allocateColumns,
  type Chain,
  checkDrawLimits,
  getColumn,
  type Quantity,
  type Role,
  type Variable,
} from "../../../draws/draws";
import {
  classifySamplerColumns,
  findHamiltonianColumns,
  LOG_LIKELIHOOD_NAMES,
  type SamplerRole,
} from "../../../draws/sampler-columns";
import { formatElementName } from "../../../draws/variables";
import { InputError } from "../../../errors";
import { LIMITS } from "../../../limits";
import { range, sum } from "../../../math/arrays";
import { makeNamesUnique } from "../../../text/unique-names";
import { markCounters } from "../counters";
import type { Assembled } from "../format";
import {
  type GroupReader,
  listDataVariables,
  type NetcdfGroup,
  type NetcdfVariable,
  readLabels,
  readNumbers,
} from "../netcdf";

/** Where one chain's draws are stored in a group. */
interface ChainIndex {
  label: string;
  /** Along the chain dimension. */
  chainIndex: number;
  /** Along the draw dimension, or -1 for a draw that the group lacks. */
  drawIndices: number[];
  drawLabels?: string[];
}

/** A group's variables that have draws. */
interface DrawsGroup {
  group: NetcdfGroup;
  /** "sample" is the draw dimension only in a group without "draw". */
  drawDim: string;
  variables: NetcdfVariable[];
  chains: ChainIndex[];
}

/** Statistics that are combined, by their maximum, over the several steps that a draw may take. */
const COMBINED_ROLES: (SamplerRole | undefined)[] = ["divergence", "depthLimit", "treeDepth"];

const getSize = ({ dims, shape }: NetcdfVariable, dim: string): number => shape[dims.indexOf(dim)] ?? 1;
const multiply = (sizes: number[]): number => sizes.reduce((product, size) => product * size, 1);
const getStride = ({ shape }: NetcdfVariable, axis: number): number => (axis < 0 ? 0 : multiply(shape.slice(axis + 1)));
const listElementAxes = ({ dims }: NetcdfVariable, drawDim: string): number[] =>
  range(dims.length).filter((axis) => dims[axis] !== "chain" && dims[axis] !== drawDim);
const countElements = (variable: NetcdfVariable, drawDim: string): number =>
  multiply(listElementAxes(variable, drawDim).map((axis) => variable.shape[axis]));

function indexChains(group: NetcdfGroup, variable: NetcdfVariable, drawDim: string): ChainIndex[] {
  const [chainLabels, drawLabels] = [readLabels(group, "chain"), readLabels(group, "draw")];
  const drawIndices = range(getSize(variable, drawDim));
  // A stacked dataset has "chain" and "draw" as coordinates along "sample".
  if (!variable.dims.includes("chain") && chainLabels?.length === drawIndices.length) {
    return [...new Set(chainLabels)].slice(0, LIMITS.chains + 1).map((label) => {
      const indices = drawIndices.filter((index) => chainLabels[index] === label);
      if (drawLabels) indices.sort((a, b) => Number(drawLabels[a]) - Number(drawLabels[b]));
      return {
        label,
        chainIndex: 0,
        drawIndices: indices,
        drawLabels: drawLabels && indices.map((i) => drawLabels[i]),
      };
    });
  }
  // `sel(chain=1)` leaves a scalar coordinate.
  const scalar = group.variables.find(({ name, shape }) => name === "chain" && shape.length === 0)?.read()[0];
  return range(getSize(variable, "chain")).map((chainIndex) => {
    const label = chainLabels?.[chainIndex] ?? String(scalar ?? chainIndex);
    return { label, chainIndex, drawIndices, drawLabels };
  });
}

function openGroup(group: NetcdfGroup | undefined): DrawsGroup | undefined {
  const candidates = group ? listDataVariables(group) : [];
  const drawDim = candidates.some(({ dims }) => dims.includes("draw")) ? "draw" : "sample";
  const variables = candidates.filter(({ dims }) => dims.includes(drawDim));
  if (!group || variables.length === 0) return undefined;
  const template = variables.find(({ dims }) => dims.includes("chain")) ?? variables[0];
  checkDrawLimits(getSize(template, "chain") * getSize(template, drawDim), 1, "Thin the chains.");
  return { group, drawDim, variables, chains: indexChains(group, template, drawDim) };
}

/** Indexes `source` by the posterior's chains and draws, as xarray aligns on coordinates. */
function alignGroup(source: DrawsGroup | undefined, posterior: DrawsGroup): DrawsGroup | undefined {
  if (!source) return undefined;
  const chains = posterior.chains.map((target): ChainIndex => {
    const chain = source.chains.find(({ label }) => label === target.label);
    const isIdentical =
      chain?.drawIndices.length === target.drawIndices.length &&
      (target.drawLabels ?? []).every((label, row) => label === (chain.drawLabels?.[row] ?? label));
    if (chain && isIdentical) return chain;
    const indexByLabel = new Map(chain?.drawLabels?.map((label, row) => [label, chain.drawIndices[row]]));
    const drawIndices = target.drawIndices.map((_, row) => indexByLabel.get(target.drawLabels?.[row] ?? "") ?? -1);
    return { label: target.label, chainIndex: chain?.chainIndex ?? 0, drawIndices };
  });
  return { ...source, chains };
}

function requireUsablePosterior(posterior: DrawsGroup | undefined, fileName: string): asserts posterior is DrawsGroup {
  if (!posterior) {
    throw new InputError(
      `${fileName} has no posterior group with draws. Save the InferenceData that sampling returned.`,
    );
  }
  const { variables, drawDim, chains } = posterior;
  const mismatch = variables.find((variable) =>
    ["chain", drawDim].some((dim) => getSize(variable, dim) !== getSize(variables[0], dim)),
  );
  if (mismatch) {
    throw new InputError(
      `In ${fileName}, ${mismatch.name} has other chains or draws than ${variables[0].name}. Save them apart.`,
    );
  }
  if (chains.length === 0) throw new InputError(`The posterior group of ${fileName} has no chain.`);
  if (chains.length > LIMITS.chains) {
    throw new InputError(`${fileName} has over ${LIMITS.chains} chains, which is the limit. Keep fewer.`);
  }
}

/** One stored variable, and how it becomes columns. */
interface Source {
  stored: NetcdfVariable;
  group: DrawsGroup;
  role: Role;
  /** Whether all its elements go into one column, which holds their maximum. */
  isCombined?: boolean;
}

const countColumns = ({ stored, group, isCombined }: Source): number =>
  isCombined ? 1 : countElements(stored, group.drawDim);

/** Copies a variable into `chains`, from `firstColumn` on. */
function copyVariable(source: Source, chains: Chain[], firstColumn: number): [Variable, Quantity[]] {
  const { stored, group, role, isCombined } = source;
  const { name } = stored;
  const axes = listElementAxes(stored, group.drawDim);
  const dims = axes.map((axis) => stored.dims[axis]);
  const coords = axes.map((axis) => {
    const labels = readLabels(group.group, stored.dims[axis]);
    return labels?.length === stored.shape[axis] ? makeNamesUnique(labels) : range(stored.shape[axis]).map(String);
  });
  const values = readNumbers(stored);
  const strides = axes.map((axis) => getStride(stored, axis));
  const [chainStride, drawStride] = ["chain", group.drawDim].map((dim) => getStride(stored, stored.dims.indexOf(dim)));
  const elements = coords.reduce<number[][]>(
    (prefixes, labels) => prefixes.flatMap((prefix) => labels.map((_, index) => [...prefix, index])),
    [[]],
  );
  const quantities = elements.map((indices, element): Quantity => {
    const column = firstColumn + (isCombined ? 0 : element);
    const offset = sum(indices.map((index, axis) => index * strides[axis]));
    group.chains.forEach(({ chainIndex, drawIndices }, index) => {
      const target = getColumn(chains[index], column);
      const start = offset + chainIndex * chainStride;
      for (let row = 0; row < target.length; row++) {
        const value = drawIndices[row] < 0 ? NaN : values[start + drawIndices[row] * drawStride];
        target[row] = isCombined && element > 0 ? Math.max(target[row], value) : value;
      }
    });
    if (isCombined || indices.length === 0) return { name, column, role };
    const labels = indices.map((index, axis) => coords[axis][index]);
    return { name: formatElementName(name, labels), column, role, variable: name, indices };
  });
  return [{ name, dims, coords, role, positionBase: 0 }, isCombined ? quantities.slice(0, 1) : quantities];
}

/** The scalar statistics, and those that the diagnostics need even if each draw has several. */
function listStatistics(group: DrawsGroup): Source[] {
  const names = group.variables.map(({ name }) => name);
  const roles = classifySamplerColumns(names, true);
  return group.variables.flatMap((stored, index): Source | [] => {
    const isCombined = countElements(stored, group.drawDim) === 1 || COMBINED_ROLES.includes(roles.get(index));
    return isCombined || roles.get(index) === "energy" ? { stored, group, role: "sampler", isCombined } : [];
  });
}

/**
 * ArviZ's InferenceData. Warm-up is in groups of its own, so nothing is dropped from the posterior.
 * The pointwise log-likelihood is often far larger than the posterior, and is read only with `withLogLikelihood`.
 */
export function readInferenceData(
  file: string,
  fileName: string,
  readGroup: GroupReader,
  withLogLikelihood = false,
): Assembled {
  const posterior = openGroup(readGroup("posterior"));
  requireUsablePosterior(posterior, fileName);
  const statistics = alignGroup(openGroup(readGroup("sample_stats")), posterior);
  // Before 2020, ArviZ stored the log-likelihood among the statistics.
  const pointwise = withLogLikelihood ? alignGroup(openGroup(readGroup("log_likelihood")), posterior) : undefined;
  const fallback = withLogLikelihood ? statistics?.variables.filter(({ name }) => name === "log_likelihood") : [];
  const pointwiseSources = (pointwise?.variables ?? fallback ?? []).map((stored): Source => ({
    stored,
    group: pointwise ?? (statistics as DrawsGroup),
    role: "logLikelihood",
  }));
  const sources = [
    ...posterior.variables.map((stored): Source => {
      const isPointwise = LOG_LIKELIHOOD_NAMES.includes(stored.name) && countElements(stored, posterior.drawDim) > 1;
      return { stored, group: posterior, role: isPointwise ? "logLikelihood" : "parameter" };
    }),
    ...(statistics ? listStatistics(statistics) : []),
    ...pointwiseSources,
  ];

  const width = sum(sources.map(countColumns));
  const rowCounts = posterior.chains.map(({ drawIndices }) => drawIndices.length);
  checkDrawLimits(sum(rowCounts), width, "Thin the chains, or save fewer variables.");
  const chains = rowCounts.map((rows): Chain => ({ ...allocateColumns(width, rows), rows, burnIn: 0, file }));
  let column = 0;
  const copies = sources.map((source) => {
    const copy = copyVariable(source, chains, column);
    column += countColumns(source);
    return copy;
  });
  const logLikelihood = copies.splice(sources.length - pointwiseSources.length).flatMap(([, elements]) => elements);
  const quantities = copies.flatMap(([, elements]) => elements);
  if (quantities.every(({ role }) => role === "sampler")) {
    throw new InputError(`The posterior group of ${fileName} has only empty variables.`);
  }
  const hamiltonian = findHamiltonianColumns(quantities);
  // A parameter and a statistic may have the same name, such as "energy".
  makeNamesUnique(quantities.map(({ name }) => name)).forEach((name, index) => (quantities[index].name = name));
  const variables = copies.filter(([, [first]]) => first?.variable !== undefined).map(([variable]) => variable);
  const draws = { format: "InferenceData", quantities, variables, chains, hamiltonian };
  return markCounters({ draws: logLikelihood.length > 0 ? { ...draws, logLikelihood } : draws, findings: [] });
}

import { normalizeName } from "../text/text";
import { makeNamesUnique } from "../text/unique-names";
import type { Draws, Quantity, Variable } from "./draws";
import { LOG_LIKELIHOOD_NAMES } from "./sampler-columns";

/** A quantity whose file states its variable and labels apart from its name. */
export interface QuantityDraft extends Quantity {
  labels?: string[];
  positionBase?: number;
}

export function formatElementName(variable: string, labels: readonly (string | number)[]): string {
  return labels.length > 0 ? `${variable}[${labels.join(",")}]` : variable;
}

/** Splits "theta[2,1]". The suffix of a Stan tuple or complex value, such as "[1].imag", is one label. */
function parseElementName(name: string): { variable: string; labels: string[] } | undefined {
  const [, variable, suffix] = /^([^[]+)(\[.*\].*)$/s.exec(name) ?? [];
  if (variable === undefined) return undefined;
  const isPlain = suffix.indexOf("]") === suffix.length - 1;
  return { variable, labels: isPlain ? suffix.slice(1, -1).split(",") : [suffix] };
}

/** R's `make.names` turns log_lik[1] into "log_lik.1.", and Stan's CSV has "log_lik.1". */
const DOTTED_INDICES = /(\.\d+)+\.?$/;

/** Makes the names unique and groups the elements of arrays into variables, for formats with one column per scalar. */
export function buildVariables(drafts: QuantityDraft[]): Required<Pick<Draws, "quantities" | "variables">> {
  const entries = new Map<string, { variable: Variable; indexByLabel: Map<string, number>[] }>();
  const names = makeNamesUnique(drafts.map(({ name }) => name));
  const quantities = drafts.map(({ labels, positionBase, ...quantity }, index): Quantity => {
    quantity.name = names[index];
    const element = labels ? { variable: quantity.variable as string, labels } : parseElementName(quantity.name);
    const stem = element?.variable ?? quantity.name.replace(DOTTED_INDICES, "");
    if (stem !== quantity.name && LOG_LIKELIHOOD_NAMES.includes(stem)) quantity.role ??= "logLikelihood";
    if (!element) return quantity;
    let entry = entries.get(element.variable);
    if (!entry) {
      const role = quantity.role ?? "parameter";
      entry = { variable: { name: element.variable, dims: [], coords: [], role, positionBase }, indexByLabel: [] };
      entries.set(element.variable, entry);
    }
    const { variable, indexByLabel } = entry;
    quantity.variable = variable.name;
    quantity.indices = element.labels.map((label, axis) => {
      variable.dims[axis] ??= `${variable.name}_dim_${axis}`;
      const indices = (indexByLabel[axis] ??= new Map());
      if (!indices.has(label)) indices.set(label, (variable.coords[axis] ??= []).push(label) - 1);
      return indices.get(label) as number;
    });
    return quantity;
  });
  return { quantities, variables: [...entries.values()].map(({ variable }) => variable) };
}

/** Names the elements of labeled variables by position, as in theta[0], instead of by label. */
export function nameElementsByPosition(draws: Draws): Draws {
  const bases = new Map(draws.variables?.map(({ name, positionBase }) => [name, positionBase]));
  const variables = draws.variables?.map(({ positionBase, ...variable }) => ({
    ...variable,
    coords: variable.coords.map((labels) =>
      positionBase === undefined ? labels : labels.map((_, index) => String(positionBase + index)),
    ),
  }));
  const quantities = draws.quantities.map((quantity) => {
    const { variable = "", indices } = quantity;
    const base = bases.get(variable);
    if (base === undefined || !indices) return quantity;
    const positions = indices.map((index) => base + index);
    return { ...quantity, name: formatElementName(variable, positions) };
  });
  return { ...draws, quantities, variables };
}

const removeSpaces = (text: string): string => text.replace(/\s/g, "");

/** The index that `reference` selects along one dimension: a label, or else a position. -1 if there is none. */
function findCoordinate(labels: string[], reference: string, positionBase: number): number {
  const text = reference.trim().replace(/^(["'])(.*)\1$/, "$2");
  const number = text === "" ? NaN : Number(text);
  const index = labels.findIndex((label) => label === text || (label !== "" && Number(label) === number));
  return index >= 0 || !/^\d+$/.test(reference.trim()) ? index : number - positionBase;
}

/** The quantity that the user means by `name`. Spaces do not matter, and positions apply where no label matches. */
export function findQuantity(
  { quantities, variables }: Pick<Draws, "quantities" | "variables">,
  name: string,
): Quantity | undefined {
  const key = removeSpaces(name);
  const match =
    quantities.find((quantity) => quantity.name === name) ??
    quantities.find((quantity) => removeSpaces(quantity.name) === key);
  const element = parseElementName(name);
  const variable = variables?.find((candidate) => candidate.name === element?.variable);
  if (match || !element || variable?.positionBase === undefined) return match;
  const { coords, positionBase } = variable;
  const indices = element.labels.map((label, axis) => findCoordinate(coords[axis] ?? [], label, positionBase)).join();
  return quantities.find((quantity) => quantity.variable === variable.name && quantity.indices?.join() === indices);
}

/** The quantity `name`, or else every element of the variable `name`. Letter case counts only if it decides. */
export function findQuantities(draws: Pick<Draws, "quantities" | "variables">, name: string): Quantity[] {
  const match = findQuantity(draws, name);
  if (match) return [match];
  const elements = draws.quantities.filter(({ variable }) => variable === name);
  if (elements.length > 0) return elements;
  const key = normalizeName(name);
  const similar = draws.quantities.find((quantity) => normalizeName(quantity.name) === key);
  return similar ? [similar] : draws.quantities.filter(({ variable }) => variable && normalizeName(variable) === key);
}

/** The pointwise log-likelihood of a run, one quantity for each observation. Empty if the run stores none. */
export function listLogLikelihood({ logLikelihood, quantities }: Draws): Quantity[] {
  return logLikelihood ?? quantities.filter(({ role }) => role === "logLikelihood");
}

import { InputError } from "../errors";
import { evaluateExpression } from "../expression/evaluate";
import { createExpressionError, collectLeafNodes, type Expression, parseExpression } from "../expression/parse";
import { allocateSharedDoubles } from "../math/arrays";
import { formatList, quoteText } from "../text/text";
import { type Chain, type Draws, getChainDraws, getVariableName, type Quantity, requireMemory } from "./draws";
import { findQuantity } from "./variables";

interface Definition {
  name: string;
  expression: string;
}

/** The operands of an expression by name. An array maps the suffix of each element, such as "[2,1]", to that element. */
interface Operands {
  scalars: Map<string, Quantity>;
  arrays: Map<string, Map<string, Quantity>>;
}

function resolveOperands(draws: Draws, expression: Expression, source: string): Operands {
  const operands: Operands = { scalars: new Map(), arrays: new Map() };
  for (const { type, name, offset } of collectLeafNodes(expression)) {
    if (type === "text") {
      throw createExpressionError(source, offset, "draws are numbers, and cannot be compared with text.");
    }
    const scalar = findQuantity(draws, name);
    if (scalar) {
      operands.scalars.set(name, scalar);
      continue;
    }
    const elements = draws.quantities.filter((quantity) => getVariableName(quantity) === name);
    if (elements.length === 0) {
      const names = draws.quantities.filter(({ role }) => role !== "sampler").map((quantity) => quantity.name);
      throw createExpressionError(source, offset, `there is no quantity ${name}. There are ${formatList(names, 12)}.`);
    }
    operands.arrays.set(name, new Map(elements.map((element) => [element.name.slice(name.length), element])));
  }
  return operands;
}

/** With the labels 1, 2 and 3, b[0] is a position and b[1] a label of one element, so b[0] - b[1] would be 0. */
function requireDistinctElements({ scalars }: Operands, source: string): void {
  const references = new Map<Quantity, string>();
  for (const [reference, quantity] of scalars) {
    const other = references.get(quantity) ?? reference;
    if (other.replace(/\s/g, "") !== reference.replace(/\s/g, "")) {
      throw new InputError(
        `In ${quoteText(source)}, ${other} and ${reference} both refer to ${quantity.name}: an index is a label if one matches, and otherwise a position from 0. Use labels throughout.`,
      );
    }
    references.set(quantity, reference);
  }
}

/** The suffixes of the result's elements, which all arrays must share. A scalar result has one empty suffix. */
function listSuffixes({ arrays }: Operands, source: string): string[] {
  const [first, ...others] = arrays;
  if (!first) return [""];
  const suffixes = [...first[1].keys()];
  const mismatch = others.find(
    ([, elements]) => elements.size !== suffixes.length || suffixes.some((suffix) => !elements.has(suffix)),
  );
  if (!mismatch) return suffixes;
  throw new InputError(
    `In ${quoteText(source)}, the arrays ${first[0]} and ${mismatch[0]} have different indices, so they cannot be combined element by element. Name single elements.`,
  );
}

function evaluateOnChain(
  chain: Chain,
  expression: Expression,
  inputs: Map<string, Quantity>,
  output: Float64Array,
): Float64Array {
  const result = evaluateExpression(expression, {
    getValue: (name) => getChainDraws(chain, inputs.get(name) as Quantity),
  });
  if (typeof result === "number") output.fill(result);
  else output.set(result);
  return output;
}

/** Appends the quantities of one definition to `draws`, whose arrays it modifies. */
function appendDefinition(draws: Draws, { name, expression: source }: Definition): void {
  const { quantities, chains, variables } = draws;
  const existingNames = new Set(quantities.map((quantity) => quantity.name));
  const expression = parseExpression(source, false, [...existingNames, ...(variables ?? []).map((v) => v.name)]);
  const operands = resolveOperands(draws, expression, source);
  requireDistinctElements(operands, source);
  const suffixes = listSuffixes(operands, source);
  if (name.trim() === "" || existingNames.has(name) || suffixes.some((suffix) => existingNames.has(name + suffix))) {
    throw new InputError(`A derived quantity needs a new name, and ${quoteText(name)} is not one. Choose another.`);
  }
  const rowCount = chains.reduce((total, { rows }) => total + rows, 0);
  requireMemory(rowCount, quantities.length + suffixes.length, `Derive ${name} from fewer elements.`);

  const [arrayName] = operands.arrays.keys();
  const template = variables?.find((variable) => variable.name === arrayName);
  if (template) variables?.push({ ...template, name, role: "derived" });
  const buffers = chains.map(({ rows }) => allocateSharedDoubles(rows * suffixes.length));
  suffixes.forEach((suffix, elementIndex) => {
    const inputs = new Map(operands.scalars);
    for (const [operand, elements] of operands.arrays) inputs.set(operand, elements.get(suffix) as Quantity);
    const [{ rows, iterationColumn } = quantities[0], ...others] = inputs.values();
    if (others.some((other) => other.iterationColumn !== iterationColumn)) {
      throw new InputError(
        `The quantities in ${quoteText(source)} were recorded at different iterations, so their draws do not pair up.`,
      );
    }
    const column = -1 - (chains[0].derived?.length ?? 0);
    chains.forEach((chain, index) => {
      const output = buffers[index].subarray(elementIndex * chain.rows).subarray(0, rows ?? chain.rows);
      chain.derived?.push(evaluateOnChain(chain, expression, inputs, output));
    });
    const element = template && { variable: name, indices: inputs.get(arrayName)?.indices };
    quantities.push({ name: name + suffix, column, role: "derived", rows, iterationColumn, ...element });
  });
}

/**
 * The draws with the user's further quantities, computed draw by draw. Each may use those before it.
 * An expression that names a whole array is applied to each element, and gives an array with the same indices.
 */
export function addDerivedQuantities(draws: Draws, definitions: readonly Definition[] = []): Draws {
  const result = {
    ...draws,
    quantities: [...draws.quantities],
    variables: draws.variables && [...draws.variables],
    chains: draws.chains.map((chain) => ({ ...chain, derived: [...(chain.derived ?? [])] })),
  };
  for (const definition of definitions) appendDefinition(result, definition);
  return result;
}

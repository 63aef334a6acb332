import type { Design } from "../../src/core/formula/design";
import { concatenate, range } from "../../src/core/math/arrays";
import { createRandomStream } from "../../src/core/math/random";
import { createMixedSampler } from "../../src/core/models/regression/mixed/mixed-sampler";

export interface TermInput {
  codes: number[];
  slopes?: number[][];
  hasIntercept?: boolean;
  isCorrelated?: boolean;
}

export interface DesignInput {
  response: number[];
  predictors?: number[][];
  hasIntercept?: boolean;
  terms: TermInput[];
  weights?: number[];
}

function buildBlock(rowCount: number, columns: number[][], hasIntercept: boolean) {
  return {
    columnNames: [...(hasIntercept ? ["Intercept"] : []), ...columns.map((_, index) => `x${index + 1}`)],
    values: concatenate([...(hasIntercept ? [new Array(rowCount).fill(1)] : []), ...columns]),
    hasIntercept,
  };
}

/** Term k is named `g${k + 1}`, and its levels are its distinct codes in ascending order. */
export function buildDesign({ response, predictors = [], hasIntercept = true, terms, weights }: DesignInput): Design {
  const rowCount = response.length;
  return {
    rowCount,
    response: Float64Array.from(response),
    fixed: buildBlock(rowCount, predictors, hasIntercept),
    randomTerms: terms.map((term, index) => {
      const levels = [...new Set(term.codes)].sort((a, b) => a - b);
      const levelIndices = new Map(levels.map((code, level) => [code, level]));
      return {
        ...buildBlock(rowCount, term.slopes ?? [], term.hasIntercept ?? true),
        groupName: `g${index + 1}`,
        levels: levels.map(String),
        codes: Int32Array.from(term.codes, (code) => levelIndices.get(code)),
        isCorrelated: term.isCorrelated ?? true,
      };
    }),
    weights: weights && Float64Array.from(weights),
  };
}

/** The names of a stored draw's values. */
export function listQuantityNames({ fixed, randomTerms }: Design): string[] {
  return [
    ...fixed.columnNames.map((name) => `b[${name}]`),
    "sigma",
    ...randomTerms.flatMap(({ groupName, columnNames, isCorrelated }) => [
      ...columnNames.map((name) => `sd[${groupName},${name}]`),
      ...(isCorrelated ? columnNames : []).flatMap((first, index) =>
        columnNames.slice(index + 1).map((second) => `cor[${groupName},${first},${second}]`),
      ),
    ]),
    ...randomTerms.flatMap(({ groupName, columnNames, levels }) =>
      levels.flatMap((level) => columnNames.map((name) => `r[${groupName},${level},${name}]`)),
    ),
  ];
}

/** Each quantity's chains, by name. No burn-in is dropped, since a step is tuned before its first draw. */
export function sampleDesign(
  design: Design,
  { chainCount = 4, drawCount = 2500, seed = 1, priorScale = undefined } = {},
) {
  const sampler = createMixedSampler(design, priorScale);
  const names = listQuantityNames(design);
  const chains = names.map(() => range(chainCount).map(() => new Float64Array(drawCount)));
  const row = new Float64Array(names.length);
  for (const chainIndex of range(chainCount)) {
    const step = sampler.createStep(createRandomStream(seed, chainIndex + 1), chainIndex);
    for (let draw = 0; draw < drawCount; draw++) {
      step(row);
      for (let column = 0; column < row.length; column++) chains[column][chainIndex][draw] = row[column];
    }
  }
  return new Map(names.map((name, column) => [name, chains[column]]));
}

export interface SimulatedTerm extends TermInput {
  /** The sd of each column's independent effects. */
  sds: number[];
}

/** A design whose response has σ = 1, and a coefficient of 1 for each predictor. */
export function simulateDesign(terms: SimulatedTerm[], predictors: number[][] = [], seed = 1): DesignInput {
  const { normal } = createRandomStream(seed, 100);
  const response = terms[0].codes.map((_, row) => predictors.reduce((total, column) => total + column[row], normal()));
  for (const { codes, slopes = [], hasIntercept = true, sds } of terms) {
    [...(hasIntercept ? [codes.map(() => 1)] : []), ...slopes].forEach((column, k) => {
      const effects = new Map([...new Set(codes)].map((code) => [code, sds[k] * normal()]));
      codes.forEach((code, row) => (response[row] += column[row] * effects.get(code)));
    });
  }
  return { response, predictors, terms };
}

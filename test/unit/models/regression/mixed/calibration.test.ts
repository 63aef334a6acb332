import { test } from "vitest";
import { range, sum } from "../../../../../src/core/math/arrays";
import { mean, sd } from "../../../../../src/core/math/moments";
import { createRandomStream, createStudentGenerator, type Random } from "../../../../../src/core/math/random";
import { buildDesign, sampleDesign, type TermInput } from "../../../../support/mixed-designs";
import { expectCalibrated } from "../../../../support/numerics";

const TRIAL_COUNT = 150;

/** The Cholesky factor of a uniformly distributed (LKJ(1)) correlation matrix of up to 3 columns, by rejection. */
function drawCorrelationFactor(random: Random): number[][] {
  for (;;) {
    const [r01, r02, r12] = range(3).map(() => 2 * random.uniform() - 1);
    const partial = (r12 - r01 * r02) / Math.sqrt(1 - r01 ** 2);
    const remainder = 1 - r02 ** 2 - partial ** 2;
    if (remainder > 0) return [[1], [r01, Math.sqrt(1 - r01 ** 2)], [r02, partial, Math.sqrt(remainder)]];
  }
}

function generateStandardizedColumn(rowCount: number, frequency: number) {
  const column = range(rowCount).map((row) => Math.sin(frequency * row * row));
  return column.map((value) => (value - mean(column)) / sd(column));
}

/** Draws the parameters from the prior with scale 1. Under a flat prior any fixed effects will do, so they are 0. */
function runTrial(terms: TermInput[], predictors: number[][], seed: number) {
  const random = createRandomStream(seed, 100);
  const drawStudent = createStudentGenerator(random, 3);
  const truth = new Map([
    ["b[Intercept]", 0],
    ["b[x1]", 0],
    ["sigma", Math.abs(drawStudent())],
  ]);
  const response = terms[0].codes.map(() => truth.get("sigma") * random.normal());
  terms.forEach(({ codes, slopes = [], isCorrelated = true }, index) => {
    const group = `g${index + 1}`;
    const columns = [codes.map(() => 1), ...slopes];
    const names = ["Intercept", "x1", "x2"].slice(0, columns.length);
    const sds = names.map(() => Math.abs(drawStudent()));
    const factor = isCorrelated ? drawCorrelationFactor(random) : [[1], [0, 1], [0, 0, 1]];
    const multiplyRow = (i, vector) => sum(factor[i].map((value, k) => value * vector[k]));
    const effects = range(Math.max(...codes) + 1).map(() => {
      const normals = names.map(() => random.normal());
      return sds.map((scale, i) => scale * multiplyRow(i, normals));
    });
    codes.forEach((code, row) => (response[row] += sum(columns.map((column, k) => column[row] * effects[code][k]))));
    names.forEach((name, i) => {
      truth.set(`sd[${group},${name}]`, sds[i]).set(`r[${group},0,${name}]`, effects[0][i]);
      if (isCorrelated)
        for (const j of range(i)) truth.set(`cor[${group},${names[j]},${name}]`, multiplyRow(j, factor[i]));
    });
  });
  const draws = sampleDesign(buildDesign({ response, predictors, terms }), {
    chainCount: 1,
    drawCount: 60,
    seed,
    priorScale: 1,
  });
  const chains = [...truth.keys()].map((name) => draws.get(name)[0]);
  return { truth: [...truth.values()], draws: range(30).map((index) => chains.map((chain) => chain[2 * index])) };
}

const createCodes = (rowCount: number, getCode: (row: number) => number) => range(rowCount).map(getCode);

test.each<[string, number, (slopes: number[][]) => TermInput[]]>([
  [
    "three correlated columns",
    24,
    (slopes) => [{ codes: createCodes(24, (row) => Math.floor(Math.sqrt(row))), slopes }],
  ],
  [
    "nested terms with an uncorrelated slope",
    30,
    ([x]) => [
      { codes: createCodes(30, (row) => Math.floor(row / 10)), slopes: [x], isCorrelated: false },
      { codes: createCodes(30, (row) => Math.floor(row / 2)) },
    ],
  ],
  [
    "crossed terms in separate blocks",
    400,
    () => [{ codes: createCodes(400, (row) => row % 23) }, { codes: createCodes(400, (row) => row % 19) }],
  ],
])("simulation-based calibration of %s", (_, rowCount, createTerms) => {
  const slopes = [1, 2].map((frequency) => generateStandardizedColumn(rowCount, frequency));
  expectCalibrated(range(TRIAL_COUNT).map((seed) => runTrial(createTerms(slopes), [slopes[0]], seed + 1)));
});

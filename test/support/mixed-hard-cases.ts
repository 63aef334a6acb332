import { range } from "../../src/core/math/arrays";
import { createRandomStream } from "../../src/core/math/random";
import { type DesignInput, simulateDesign } from "./mixed-designs";

const repeatLevels = (levelCount: number, size: number) =>
  range(levelCount * size).map((row) => Math.floor(row / size));
const cycleLevels = (levelCount: number, rowCount: number) => range(rowCount).map((row) => row % levelCount);

function generateNormals(rowCount: number, seed: number) {
  const { normal } = createRandomStream(seed, 101);
  return range(rowCount).map(() => normal());
}

function generateCodes(levelCount: number, rowCount: number, seed: number) {
  const { uniform } = createRandomStream(seed, 102);
  return range(rowCount).map(() => Math.floor(levelCount * uniform()));
}

/** Designs on which a plain Gibbs sampler, or NUTS in one parameterization, mixes slowly. */
export const HARD_CASES: Record<string, (seed: number) => DesignInput> = {
  "3 groups": (seed) => simulateDesign([{ codes: repeatLevels(3, 10), sds: [1] }], [], seed),
  "3 groups with slopes": (seed) => {
    const x = generateNormals(30, seed);
    return simulateDesign([{ codes: repeatLevels(3, 10), slopes: [x], sds: [1, 1] }], [x], seed);
  },
  "a variance of zero": (seed) => simulateDesign([{ codes: repeatLevels(40, 10), sds: [0] }], [], seed),
  "a slope variance of zero": (seed) => {
    const x = generateNormals(300, seed);
    return simulateDesign([{ codes: repeatLevels(30, 10), slopes: [x], sds: [2, 0] }], [x], seed);
  },
  "groups that differ by 100 σ": (seed) => simulateDesign([{ codes: repeatLevels(8, 10), sds: [100] }], [], seed),
  "groups that differ by 10,000 σ, with slopes": (seed) => {
    const x = generateNormals(100, seed);
    return simulateDesign([{ codes: repeatLevels(10, 10), slopes: [x], sds: [1e4, 1] }], [x], seed);
  },
  "one large group among single rows": (seed) =>
    simulateDesign([{ codes: range(1030).map((row) => Math.max(row - 999, 0)), sds: [1] }], [], seed),
  "single rows but for two groups": (seed) =>
    simulateDesign([{ codes: range(60).map((row) => row % 58), sds: [1] }], [], seed),
  "two rows for each slope": (seed) => {
    const x = generateNormals(80, seed);
    return simulateDesign([{ codes: repeatLevels(40, 2), slopes: [x], sds: [1, 1] }], [x], seed);
  },
  "a predictor that is constant within units": (seed) => {
    const codes = repeatLevels(12, 20);
    const arm = codes.map((code) => code % 2);
    return simulateDesign([{ codes, slopes: [arm], sds: [30, 1] }], [arm], seed);
  },
  "an uncorrelated slope far from its origin": (seed) => {
    const year = cycleLevels(8, 160).map((index) => 2000 + index);
    const term = { codes: repeatLevels(20, 8), slopes: [year], isCorrelated: false, sds: [1, 0.01] };
    return simulateDesign([term], [year], seed);
  },
  "three nested terms": (seed) =>
    simulateDesign(
      [
        { codes: repeatLevels(3, 40), sds: [100] },
        { codes: repeatLevels(12, 10), sds: [0] },
        { codes: repeatLevels(60, 2), sds: [5] },
      ],
      [],
      seed,
    ),
  "crossed terms of 100 σ and 0": (seed) =>
    simulateDesign(
      [
        { codes: generateCodes(60, 1200, seed), sds: [100] },
        { codes: generateCodes(30, 1200, seed + 1), sds: [0] },
      ],
      [generateNormals(1200, seed)],
      seed,
    ),
  "crossed terms with their interaction": (seed) =>
    simulateDesign(
      [
        { codes: repeatLevels(25, 40), sds: [10] },
        { codes: cycleLevels(20, 1000), sds: [0.3] },
        { codes: range(1000).map((row) => 20 * Math.floor(row / 40) + (row % 20)), sds: [5] },
      ],
      [],
      seed,
    ),
  "crossed terms in disconnected sites": (seed) => {
    const subjects = repeatLevels(80, 10);
    const items = subjects.map((subject, row) => 10 * (subject % 4) + (row % 10));
    return simulateDesign(
      [
        { codes: subjects, sds: [100] },
        { codes: items, sds: [100] },
      ],
      [],
      seed,
    );
  },
  "crossed terms with two rows for each level": (seed) =>
    simulateDesign(
      [
        { codes: generateCodes(300, 600, seed), sds: [3] },
        { codes: generateCodes(300, 600, seed + 1), sds: [3] },
      ],
      [],
      seed,
    ),
  "crossed slopes without a fixed slope": (seed) => {
    const x = generateNormals(360, seed);
    return simulateDesign(
      [
        { codes: repeatLevels(36, 10), slopes: [x], sds: [1, 10] },
        { codes: cycleLevels(10, 360), slopes: [x], sds: [1, 10] },
      ],
      [],
      seed,
    );
  },
  "crossed terms with four correlated columns": (seed) => {
    const slopes = range(3).map((index) => generateNormals(360, 10 * seed + index));
    return simulateDesign(
      [
        { codes: repeatLevels(20, 18), slopes, sds: [2, 1, 0.2, 0] },
        { codes: cycleLevels(18, 360), slopes, sds: [1, 0, 0, 0.3] },
      ],
      slopes,
      seed,
    );
  },
};

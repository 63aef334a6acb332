import { describe, expect, it } from "vitest";
import { gamma } from "../../../src/core/distributions/gamma";
import { studentT } from "../../../src/core/distributions/student-t";
import { covariance } from "../../../src/core/math/moments";
import { createRandomStream, createStudentGenerator } from "../../../src/core/math/random";
import { normalCdf } from "../../../src/core/math/special";
import { generateDraws, computeKolmogorovStatistic, KS_LIMIT } from "../../support/numerics";

const SIZE = 20_000;

describe("random variates", () => {
  it("are uniform and normal", () => {
    const random = createRandomStream(1, 1);
    expect(computeKolmogorovStatistic(generateDraws(SIZE, random.uniform), (x) => x)).toBeLessThan(KS_LIMIT);
    expect(computeKolmogorovStatistic(generateDraws(SIZE, random.normal), normalCdf)).toBeLessThan(KS_LIMIT);
  });

  it.each([0.05, 0.5, 1, 4.5, 5e6, 5e14])("are gamma at shape %d", (shape) => {
    expect(
      computeKolmogorovStatistic(generateDraws(SIZE, createRandomStream(2, 1).gamma(shape)), gamma(shape, 1).cdf),
    ).toBeLessThan(KS_LIMIT);
  });

  it.each([1, 3.5, 1e7])("are Student t at %d degrees of freedom", (degrees) => {
    const draws = generateDraws(SIZE, createStudentGenerator(createRandomStream(3, 1), degrees));
    expect(computeKolmogorovStatistic(draws, studentT(degrees, 0, 1).cdf)).toBeLessThan(KS_LIMIT);
  });

  it("repeat for the same seed and stream, at both ends of the seed's range", () => {
    for (const seed of [0, 2 ** 32 - 1]) {
      const run = () => {
        const random = createRandomStream(seed, 0);
        const variate = random.gamma(2);
        return generateDraws(50, () => random.normal() + variate());
      };
      expect(run()).toEqual(run());
    }
  });

  it("are uncorrelated between generators, streams and seeds", () => {
    const random = createRandomStream(1, 1);
    const variate = random.gamma(1e6);
    const first = generateDraws(SIZE, random.normal);
    const others = [() => (variate() - 1e6) / 1e3, createRandomStream(1, 2).normal, createRandomStream(2, 1).normal];
    for (const other of others)
      expect(Math.abs(covariance(first, generateDraws(SIZE, other)))).toBeLessThan(4 / Math.sqrt(SIZE));
  });
});

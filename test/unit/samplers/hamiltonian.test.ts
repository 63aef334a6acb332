import { describe, expect, it } from "vitest";
import { studentT } from "../../../src/core/distributions/student-t";
import { range } from "../../../src/core/math/arrays";
import { createRandomStream } from "../../../src/core/math/random";
import { computeGammaTails, normalCdf } from "../../../src/core/math/special";
import { findMode } from "../../../src/core/samplers/find-mode";
import { type LogDensity, PhasePoint } from "../../../src/core/samplers/log-density";
import { Nuts } from "../../../src/core/samplers/nuts";
import { computeLaplacePreconditioner } from "../../../src/core/samplers/preconditioner";
import { createSelfTuningChain } from "../../../src/core/samplers/self-tuning-chain";
import { createRotationKernel, createSplitHmcKernel } from "../../../src/core/samplers/split-hmc";
import { computeKolmogorovStatistic, KS_LIMIT } from "../../support/numerics";

/** Independent coordinates. Their stated cost is high enough for the chain to consider the split kernels. */
function createProductDensity(
  dimension: number,
  logDensity: (x: number) => number,
  slope: (x: number) => number,
): LogDensity {
  return {
    dimension,
    denseCount: Math.min(dimension, 3),
    cost: 1e4,
    evaluate(position, gradient) {
      gradient?.set(position.map(slope));
      return position.reduce((total, x) => total + logDensity(x), 0);
    },
  };
}

/** √shape · log(G / shape) for a gamma variate G, which tends to a standard normal. */
function createLogGammaTarget(dimension: number, shape: number) {
  const root = Math.sqrt(shape);
  return {
    density: createProductDensity(
      dimension,
      (x) => root * x - shape * Math.exp(x / root),
      (x) => root * (1 - Math.exp(x / root)),
    ),
    cdf: (x: number) => computeGammaTails(shape, shape * Math.exp(x / root))[0],
  };
}

function createOrigin(density: LogDensity): PhasePoint {
  const point = new PhasePoint(density.dimension);
  point.evaluate(density);
  return point;
}

/** Tests every `thin`-th value of `drawValue`. */
function expectDistributedAs(cdf: (x: number) => number, drawValue: () => number, { count = 4000, thin = 5 } = {}) {
  const draws = range(count * thin)
    .map(drawValue)
    .filter((_, index) => index % thin === 0);
  expect(computeKolmogorovStatistic(draws, cdf)).toBeLessThan(KS_LIMIT);
}

function createTunedChain(density: LogDensity) {
  const mode = new Float64Array(density.dimension).fill(0.5);
  findMode(density, mode, 100);
  return createSelfTuningChain(density, computeLaplacePreconditioner(density, mode), createRandomStream(1, 1));
}

describe("each kernel", () => {
  const createNutsKernel = (stepSize: number) => (density, random) => {
    const nuts = Object.assign(new Nuts(density, random), { stepSize });
    return (point) => nuts.advance(point);
  };

  it.each([
    ["NUTS", createNutsKernel(0.5)],
    ["NUTS with steps that must be halved", createNutsKernel(1.7)],
    ["split HMC", (density, random) => createSplitHmcKernel(density, random, 2)],
    ["the rotation", createRotationKernel],
  ])("leaves a skewed density invariant: %s", (_name, createKernel) => {
    const { density, cdf } = createLogGammaTarget(2, 4);
    const [kernel, point] = [createKernel(density, createRandomStream(1, 1)), createOrigin(density)];
    expectDistributedAs(cdf, () => (kernel(point), point.position[0]));
  });
});

describe("the rotation kernel", () => {
  it("gives the same chain with a bounded approximation, from fewer evaluations", () => {
    const { density } = createLogGammaTarget(3, 20);
    let evaluationCount = 0;
    const approximated: LogDensity = {
      ...density,
      evaluate: (position) => (evaluationCount++, density.evaluate(position)),
      approximate: (position) => ({
        value: density.evaluate(position) + 0.05 * Math.sin(99 * position[0]),
        maxError: 0.05,
      }),
    };
    const [expected, actual] = [density, approximated].map((target) => {
      const [kernel, point] = [createRotationKernel(target, createRandomStream(1, 1)), createOrigin(density)];
      return range(2000).map(() => (kernel(point), point.position[0]));
    });
    expect(actual).toEqual(expected);
    expect(evaluationCount).toBeLessThan(500);
  });
});

describe("NUTS", () => {
  it("reports a divergence at a boundary that no step size resolves", () => {
    const density = createProductDensity(
      1,
      (x) => (x < 1 ? (-x * x) / 2 : -Infinity),
      (x) => -x,
    );
    const [nuts, point] = [new Nuts(density, createRandomStream(1, 1)), createOrigin(density)];
    expect(range(100).some(() => nuts.advance(point).isDivergent)).toBe(true);
    expect(point.position[0]).toBeLessThan(1);
  });
});

describe("a self-tuning chain", () => {
  it("needs no tree for a density that is nearly normal", () => {
    const { density, cdf } = createLogGammaTarget(10, 400);
    const chain = createTunedChain(density);
    expect(range(500).filter(() => chain.advance().treeDepth > 0).length).toBeLessThan(25);
    expectDistributedAs(cdf, () => (chain.advance(), chain.getPosition()[9]), { thin: 3 });
  });

  it("chooses NUTS for heavy tails", () => {
    const chain = createTunedChain(
      createProductDensity(
        2,
        (x) => -2 * Math.log1p((x * x) / 3),
        (x) => (-4 * x) / (3 + x * x),
      ),
    );
    expect(range(500).filter(() => chain.advance().treeDepth > 0).length).toBeGreaterThan(450);
    expectDistributedAs(studentT(3, 0, 1).cdf, () => (chain.advance(), chain.getPosition()[0]));
  });

  it("reaches the neck of Neal's funnel without a divergence", () => {
    const chain = createTunedChain({
      dimension: 2,
      denseCount: 2,
      cost: 10,
      evaluate([logVariance, x], gradient) {
        const precision = Math.exp(-logVariance);
        gradient?.set([-logVariance / 9 - 0.5 + (precision * x * x) / 2, -precision * x]);
        return -(logVariance ** 2) / 18 - logVariance / 2 - (precision * x * x) / 2;
      },
    });
    let divergenceCount = 0;
    const drawLogVariance = () => ((divergenceCount += +chain.advance().isDivergent), chain.getPosition()[0]);
    expectDistributedAs((x) => normalCdf(x / 3), drawLogVariance, { count: 500, thin: 10 });
    expect(divergenceCount).toBe(0);
  });
});

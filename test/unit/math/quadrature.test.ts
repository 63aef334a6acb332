import { describe, it } from "vitest";
import { sum } from "../../../src/core/math/arrays";
import { integrate, integratePanel, computeKnots, computeMixtureNodes } from "../../../src/core/math/quadrature";
import { expectClose } from "../../support/numerics";

describe("quadrature", () => {
  it("is exact on one panel up to degree 15", () => {
    expectClose(
      integratePanel((x) => x ** 15, 0, 2),
      2 ** 16 / 16,
      1e-14,
    );
  });

  it("halves its panels to follow a sharp peak", () => {
    expectClose(
      integrate((x) => 1 / (1e-4 + x * x), [-1, 1], 1e-10),
      200 * Math.atan(100),
      1e-12,
    );
  });

  it("turns a log density far beyond overflow into a mixture with its mass and mean", () => {
    const logDensity = (x) => 5000 - (x - 3) ** 2 / 2;
    const { nodes, logMass } = computeMixtureNodes(logDensity, computeKnots(logDensity, [{ position: 3, width: 1 }]));
    expectClose(logMass - 5000, Math.log(2 * Math.PI) / 2, 1e-9);
    expectClose(sum(nodes.map(({ x, weight }) => x * weight)), 3, 1e-12);
  });
});

import { expect, test } from "vitest";
import { range, sum } from "../../../../../src/core/math/arrays";
import { createRandomStream } from "../../../../../src/core/math/random";
import { BlockSampler } from "../../../../../src/core/models/regression/mixed/block-sampler";
import { ChainState } from "../../../../../src/core/models/regression/mixed/chain-state";
import { computeCrossProducts } from "../../../../../src/core/models/regression/mixed/cross-products";
import { buildJointBlock, selectBlocks } from "../../../../../src/core/models/regression/mixed/select-blocks";
import { buildDesign } from "../../../../support/mixed-designs";
import { HARD_CASES } from "../../../../support/mixed-hard-cases";

const computeProducts = (caseName: string) => computeCrossProducts(buildDesign(HARD_CASES[caseName](1)), 1);

test.each([
  ["three nested terms", [[0, 1, 2]]],
  ["crossed terms of 100 σ and 0", [[0], [1]]],
  [
    "crossed terms with their interaction",
    [
      [0, 2],
      [1, 2],
    ],
  ],
])("selects the blocks of %s", (caseName, expected) => {
  expect(selectBlocks(computeProducts(caseName)).map((block) => block.termIndices.toSorted())).toEqual(expected);
});

test("builds no joint block beyond the limit", () => {
  expect(buildJointBlock(computeProducts("crossed terms of 100 σ and 0"), 5000)).toBeUndefined();
});

test.each(["crossed terms with their interaction", "crossed terms with four correlated columns"])(
  "sweeps without noise converge to the joint block's solution for %s",
  (caseName) => {
    const products = computeProducts(caseName);
    const solveEquations = (structures, sweepCount) => {
      const state = new ChainState(products);
      state.parameters.set(state.parameters.map((_, index) => Math.sin(index) / 2));
      const blocks = structures.map((structure) => new BlockSampler(structure, state, 0, createRandomStream(1, 1)));
      for (const block of range(sweepCount).flatMap(() => blocks)) {
        block.loadState();
        block.drawEffects(0);
      }
      return [...state.coefficients, ...state.effects];
    };
    const expected = solveEquations([buildJointBlock(products, Infinity)], 1);
    solveEquations(selectBlocks(products), 100).forEach((value, index) =>
      expect(value).toBeCloseTo(expected[index], 8),
    );
  },
);

test.each([2, 3, 4, 8, 10])("the solution with %d predictors satisfies the mixed-model equations", (predictorCount) => {
  const rows = range(240);
  const predictors = range(predictorCount).map((k) => rows.map((row) => Math.sin((k + 1) * row * row)));
  // Levels of 2 and of 4 rows form two pools, nested in a second term.
  const codes = rows.map((row) => (row < 120 ? row >> 1 : 60 + (row >> 2)));
  const terms = [{ codes }, { codes: codes.map((code) => code % 5) }];
  const products = computeCrossProducts(buildDesign({ response: rows.map(Math.cos), predictors, terms }), 1);
  const state = new ChainState(products);
  state.parameters.set([0, Math.log(0.5), Math.log(2)]);
  const block = new BlockSampler(selectBlocks(products)[0], state, 0, createRandomStream(1, 1));
  block.loadState();
  block.drawEffects(0);

  const { coefficients, effects } = state;
  const { border, corner, effectCount, fixedCount } = products;
  const { effectProducts, cornerRow } = state.computePartialResidual([0, 1]);
  effects.forEach((effect, index) => {
    const fixedPart = sum(coefficients.map((value, k) => value * border[k * effectCount + index]));
    expect(effectProducts[index] - fixedPart).toBeCloseTo(effect * (index < 90 ? 4 : 0.25), 9);
  });
  coefficients.forEach((value, k) => expect(cornerRow[k]).toBeCloseTo(value * corner[k * (fixedCount + 2)], 9));
});

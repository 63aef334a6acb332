import type { Design } from "../../../formula/design";
import { extent } from "../../../math/arrays";
import { solveLowerTransposed } from "../../../math/cholesky";
import { computeWeightedMoments } from "../../../math/weighted-moments";
import type { RegressionSampler } from "../regression-sampler";
import { writeCovarianceParameters, writeRandomEffects } from "../standardize-random-term";
import { ChainState } from "./chain-state";
import { computeCrossProducts } from "./cross-products";
import { countSweepOperations, selectBlocks } from "./select-blocks";
import { createExactFitError, tuneChain } from "./tune-chain";

const OPERATIONS_PER_MILLISECOND = 700_000;

/** Writes the state as a stored draw, in the units and columns of the data. */
function writeDraw(state: ChainState, unit: number, row: Float64Array): void {
  const { terms, fixedCount, basisFactor, leastSquaresCoefficients } = state.products;
  for (let k = 0; k < fixedCount; k++) row[k] = leastSquaresCoefficients[k] + unit * state.coefficients[k];
  solveLowerTransposed(basisFactor, fixedCount, row);
  row[fixedCount] = unit * Math.exp(state.parameters[0]);
  let offset = fixedCount + 1;
  for (let k = 0; k < terms.length; k++) {
    offset = writeCovarianceParameters(terms[k], state.covariances[k].factor, unit, row, offset);
  }
  for (let k = 0; k < terms.length; k++) offset = writeRandomEffects(terms[k], state.termEffects[k], unit, row, offset);
}

/**
 * A collapsed, blocked Gibbs sampler for a normal response with random terms. The fixed effects have a flat prior; σ and
 * the sds of the standardized columns are half-t₃(0, `priorScale`), by default the response's sd; correlations are LKJ(1).
 */
export function createMixedSampler(
  design: Design,
  priorScale: number = computeWeightedMoments(design.response, design.weights).sd,
): RegressionSampler {
  const products = computeCrossProducts(design, priorScale);
  const residualSquares = products.corner[products.corner.length - 1];
  // Below this σ, rounding in the cross products or in the response itself would show in the log density.
  const minSigma = Math.max(
    Math.sqrt(10 * Number.EPSILON * residualSquares),
    (Number.EPSILON * Math.max(...extent(design.response).map(Math.abs))) / priorScale,
  );
  if (!(Math.sqrt(residualSquares / products.observationCount) > 3 * minSigma)) throw createExactFitError();
  const structures = selectBlocks(products);
  return {
    familyParameterNames: ["sigma"],
    statisticNames: [],
    estimateStepMilliseconds: () => countSweepOperations(products, structures) / OPERATIONS_PER_MILLISECOND,
    createStep(random, _chainIndex, onTuningStep) {
      const state = new ChainState(products);
      const { blocks, sweepCount } = tuneChain(state, structures, minSigma, random, onTuningStep);
      return (row) => {
        for (let sweep = 0; sweep < sweepCount; sweep++) {
          for (const block of blocks) {
            block.loadState();
            for (let update = 0; update < block.updateCount; update++) block.updateJointly();
            block.drawEffects(1);
          }
        }
        writeDraw(state, priorScale, row);
      };
    },
  };
}

import { range } from "../../../math/arrays";
import { BulkNormalGenerator } from "../../../math/bulk-normals";
import type { Random } from "../../../math/random";
import { runSliceUpdate } from "../../../samplers/slice";
import { countCovarianceParameters } from "../standardize-random-term";
import type { BlockStructure } from "./block-structure";
import { BlockSystem } from "./block-system";
import type { ChainState } from "./chain-state";
import { EllipticalSliceSampler, type SliceTarget } from "./elliptical-slice";
import { computeLogScalePrior } from "./term-covariance";

/**
 * Updates σ, the fixed effects and the terms of one block, given the effects of the other terms. The variance
 * parameters move with the block's effects and the fixed effects integrated out; those are then drawn exactly.
 */
export class BlockSampler implements SliceTarget {
  /** log σ and the covariance parameters of the block's terms. */
  readonly point: Float64Array;
  readonly ellipticalSampler: EllipticalSliceSampler;
  /** The elliptical slice updates in each sweep. */
  updateCount = 1;
  private logDensity = NaN;
  private readonly normals: BulkNormalGenerator;
  private readonly system: BlockSystem;
  private readonly otherTermIndices: number[];
  /** Each entry of `point` as an index into the state's parameters. */
  private readonly parameterIndices: number[];
  private readonly precisions: Float64Array[];
  private readonly sigmaExponent: number;

  constructor(
    readonly structure: BlockStructure,
    private readonly state: ChainState,
    private readonly minSigma: number,
    private readonly random: Random,
  ) {
    const { products, parameterOffsets, covariances } = state;
    const { termIndices, effectIndices } = structure;
    this.normals = new BulkNormalGenerator(random);
    this.system = new BlockSystem(structure, products);
    this.otherTermIndices = range(products.terms.length).filter((index) => !termIndices.includes(index));
    this.parameterIndices = [0];
    const isLogScale = [true];
    for (const index of termIndices) {
      const term = products.terms[index];
      for (const k of range(countCovarianceParameters(term))) {
        this.parameterIndices.push(parameterOffsets[index] + k);
        isLogScale.push(k < term.columnCount);
      }
    }
    this.precisions = termIndices.map((index) => covariances[index].precision);
    this.sigmaExponent = products.fixedCount + effectIndices.length - products.observationCount;
    this.point = new Float64Array(this.parameterIndices.length);
    this.ellipticalSampler = new EllipticalSliceSampler(isLogScale, this.normals);
  }

  /** The marginal log posterior density. Also makes `point` the state's parameters, and factors the system there. */
  computeLogDensity(point: Float64Array): number {
    const { system, parameterIndices } = this;
    const { parameters, parameterOffsets, covariances } = this.state;
    for (let i = 0; i < point.length; i++) parameters[parameterIndices[i]] = point[i];
    const sigma = Math.exp(point[0]);
    let logDensity = computeLogScalePrior(point[0], sigma) + this.sigmaExponent * point[0];
    for (const index of this.structure.termIndices) {
      logDensity += covariances[index].setParameters(parameters, parameterOffsets[index]);
    }
    if (logDensity === -Infinity || sigma < this.minSigma) return -Infinity;
    if (!system.factor(this.precisions, sigma * sigma)) return -Infinity;
    logDensity -= (system.logDeterminant + system.penalizedSquares / (sigma * sigma)) / 2;
    return Number.isFinite(logDensity) ? logDensity : -Infinity;
  }

  /** Takes in the changes that other blocks have made to the state. */
  loadState(): void {
    const { state, point, parameterIndices, otherTermIndices } = this;
    if (otherTermIndices.length === 0 && !Number.isNaN(this.logDensity)) return;
    for (let i = 0; i < point.length; i++) point[i] = state.parameters[parameterIndices[i]];
    this.system.setResponse(state.computePartialResidual(otherTermIndices));
    this.logDensity = this.computeLogDensity(point);
  }

  /** One univariate slice update of each variance parameter: slower than `updateJointly`, but it needs no tuning. */
  updateCoordinates(): void {
    const { point } = this;
    for (let i = 0; i < point.length; i++) {
      const computeConditional = (value: number): number => {
        point[i] = value;
        return (this.logDensity = this.computeLogDensity(point));
      };
      runSliceUpdate(computeConditional, point[i], this.logDensity, 1, this.random);
    }
  }

  updateJointly(): void {
    this.logDensity = this.ellipticalSampler.updatePoint(this, this.point, this.logDensity);
  }

  /** `noiseScale` is 1 for a draw, and 0 for the conditional mean. */
  drawEffects(noiseScale: number): void {
    const { coefficients, effects, isTermModified } = this.state;
    this.system.drawEffects(this.normals, noiseScale * Math.exp(this.point[0]), coefficients, effects);
    for (const index of this.structure.termIndices) isTermModified[index] = true;
  }
}

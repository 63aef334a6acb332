import { computeDotProduct } from "../math/arrays";
import type { Random } from "../math/random";

/** A differentiable log density on unconstrained coordinates, up to a constant. */
export interface LogDensity {
  dimension: number;
  /** The preconditioner models the correlations among this many leading coordinates, and only scales the others. */
  denseCount: number;
  /** The approximate number of operations in one evaluation. */
  cost: number;
  /** Overwrites `gradient` if it is given. The result is not finite where the density underflows. */
  evaluate(position: Float64Array, gradient?: Float64Array): number;
  /** A much cheaper value of `evaluate`, with a rigorous bound on its error. */
  approximate?: (position: Float64Array) => Approximation;
}

export interface Approximation {
  value: number;
  maxError: number;
}

/** A point in phase space, with the log density and its gradient at `position`. */
export class PhasePoint {
  readonly position: Float64Array;
  readonly momentum: Float64Array;
  readonly gradient: Float64Array;
  logDensity = NaN;
  private readonly values: Float64Array;

  constructor(dimension: number) {
    this.values = new Float64Array(3 * dimension);
    this.position = this.values.subarray(0, dimension);
    this.momentum = this.values.subarray(dimension, 2 * dimension);
    this.gradient = this.values.subarray(2 * dimension);
  }

  copyFrom(source: PhasePoint): void {
    this.values.set(source.values);
    this.logDensity = source.logDensity;
  }

  drawMomentum(random: Random): void {
    for (let i = 0; i < this.momentum.length; i++) this.momentum[i] = random.normal();
  }

  evaluate(density: LogDensity): void {
    this.logDensity = density.evaluate(this.position, this.gradient);
  }

  /** The Hamiltonian under a unit mass matrix, or Infinity if it is not finite. */
  computeEnergy(): number {
    const energy = computeDotProduct(this.momentum, this.momentum) / 2 - this.logDensity;
    return Number.isFinite(energy) ? energy : Infinity;
  }
}

/** What a Markov transition reports, as Stan's `accept_stat__`, `divergent__`, `energy__` and `treedepth__` do. */
export interface Transition {
  acceptance: number;
  isDivergent: boolean;
  energy: number;
  treeDepth: number;
}

/** Stan's threshold on the energy error of a trajectory. */
export const DIVERGENCE_THRESHOLD = 1000;

import type { Random } from "../math/random";
import { DIVERGENCE_THRESHOLD, type LogDensity, PhasePoint, type Transition } from "./log-density";

export const MAX_TREE_DEPTH = 10;

/** A step whose energy error exceeds this is split into shorter ones. */
const MAX_STEP_ERROR = 2;
const MAX_HALVING_COUNT = 10;

/** The momenta that the U-turn criterion needs of a stretch of trajectory. */
interface Span {
  first: Float64Array;
  last: Float64Array;
  sum: Float64Array;
}

function createSpan(dimension: number): Span {
  return { first: new Float64Array(dimension), last: new Float64Array(dimension), sum: new Float64Array(dimension) };
}

function resetSpan({ first, last, sum }: Span, momentum: Float64Array): void {
  for (let i = 0; i < momentum.length; i++) first[i] = last[i] = sum[i] = momentum[i];
}

/** Appends `next` to `span`. Returns false at a U-turn of the whole, or across the seam, as Stan checks it. */
function appendSpan(span: Span, next: Span): boolean {
  // prettier-ignore
  let wholeStart = 0, wholeEnd = 0, headStart = 0, headEnd = 0, tailStart = 0, tailEnd = 0;
  for (let i = 0; i < span.sum.length; i++) {
    const whole = span.sum[i] + next.sum[i];
    const head = span.sum[i] + next.first[i];
    const tail = span.last[i] + next.sum[i];
    wholeStart += whole * span.first[i];
    wholeEnd += whole * next.last[i];
    headStart += head * span.first[i];
    headEnd += head * next.first[i];
    tailStart += tail * span.last[i];
    tailEnd += tail * next.last[i];
    span.sum[i] = whole;
    span.last[i] = next.last[i];
  }
  return Math.min(wholeStart, wholeEnd, headStart, headEnd, tailStart, tailEnd) > 0;
}

/**
 * The multinomial No-U-Turn sampler (Betancourt 2017) under a unit mass matrix. Each step is halved until its energy
 * error is small, as in WALNUTS (Bou-Rabee, Carpenter, Kleppe and Liu 2025), so a funnel or a wall does not diverge.
 */
export class Nuts {
  stepSize: number;
  evaluationCount = 0;
  /** The backward and forward ends of the trajectory. */
  private readonly ends: PhasePoint[];
  private readonly trial: PhasePoint;
  private readonly reversed: PhasePoint;
  /** The draw from the subtree under construction. */
  private readonly candidate: PhasePoint;
  private readonly trajectory: Span;
  private readonly spans: Span[];
  private initialEnergy = NaN;
  private subtreeWeight = NaN;
  private acceptanceSum = NaN;
  private stepCount = 0;
  private isDivergent = false;

  constructor(
    private readonly density: LogDensity,
    private readonly random: Random,
  ) {
    const { dimension } = density;
    this.stepSize = dimension ** -0.25;
    [this.trial, this.reversed, this.candidate, ...this.ends] = Array.from(
      { length: 5 },
      () => new PhasePoint(dimension),
    );
    [this.trajectory, ...this.spans] = Array.from({ length: MAX_TREE_DEPTH + 2 }, () => createSpan(dimension));
  }

  /** Replaces `point`, whose gradient must be current, with the next state of the chain. */
  advance(point: PhasePoint): Transition {
    const { random, trajectory, ends } = this;
    point.drawMomentum(random);
    for (const end of ends) end.copyFrom(point);
    resetSpan(trajectory, point.momentum);
    this.initialEnergy = point.computeEnergy();
    this.acceptanceSum = this.stepCount = 0;
    this.isDivergent = false;

    let weight = 1;
    let treeDepth = 0;
    let lastSide = 1;
    while (treeDepth < MAX_TREE_DEPTH) {
      const side = +(random.uniform() < 0.5);
      const subtree = this.spans[MAX_TREE_DEPTH];
      this.subtreeWeight = 0;
      if (!this.buildSubtree(treeDepth, ends[side], (2 * side - 1) * this.stepSize, subtree)) break;
      treeDepth++;
      if (random.uniform() * weight < this.subtreeWeight) point.copyFrom(this.candidate);
      weight += this.subtreeWeight;
      if (side !== lastSide) [trajectory.first, trajectory.last] = [trajectory.last, trajectory.first];
      lastSide = side;
      if (!appendSpan(trajectory, subtree)) break;
    }
    return {
      acceptance: this.acceptanceSum / this.stepCount,
      isDivergent: this.isDivergent,
      energy: point.computeEnergy(),
      treeDepth,
    };
  }

  /** Extends the trajectory by 2^`depth` steps. Returns false if they must be discarded. */
  private buildSubtree(depth: number, end: PhasePoint, stepSize: number, span: Span): boolean {
    if (depth > 0) {
      const next = this.spans[depth];
      return (
        this.buildSubtree(depth - 1, end, stepSize, span) &&
        this.buildSubtree(depth - 1, end, stepSize, next) &&
        appendSpan(span, next)
      );
    }
    if (!this.takeStep(end, stepSize)) return false;
    const error = end.computeEnergy() - this.initialEnergy;
    this.isDivergent = error > DIVERGENCE_THRESHOLD;
    const weight = Math.exp(-error);
    this.subtreeWeight += weight;
    if (this.random.uniform() * this.subtreeWeight <= weight) this.candidate.copyFrom(end);
    resetSpan(span, end.momentum);
    return !this.isDivergent;
  }

  /** Returns false if the step diverges, or if the reverse step would be split differently. */
  private takeStep(end: PhasePoint, stepSize: number): boolean {
    const { trial, reversed } = this;
    let halvingCount = 0;
    let error = this.integrate(end, trial, stepSize, 1);
    this.acceptanceSum += Math.exp(-error);
    this.stepCount++;
    while (!(error <= MAX_STEP_ERROR)) {
      this.isDivergent = ++halvingCount > MAX_HALVING_COUNT;
      if (this.isDivergent) return false;
      error = this.integrate(end, trial, stepSize, 1 << halvingCount);
    }
    while (halvingCount-- > 0) {
      if (this.integrate(trial, reversed, -stepSize, 1 << halvingCount) <= MAX_STEP_ERROR) return false;
    }
    end.copyFrom(trial);
    return true;
  }

  /** Takes `stepCount` leapfrog steps that span `duration`, and returns the absolute energy error. */
  private integrate(start: PhasePoint, end: PhasePoint, duration: number, stepCount: number): number {
    const { position, momentum, gradient } = end;
    const stepSize = duration / stepCount;
    end.copyFrom(start);
    for (let step = 0; step < stepCount && Number.isFinite(end.logDensity); step++) {
      for (let i = 0; i < position.length; i++) position[i] += stepSize * (momentum[i] += (stepSize / 2) * gradient[i]);
      end.evaluate(this.density);
      this.evaluationCount++;
      for (let i = 0; i < position.length; i++) momentum[i] += (stepSize / 2) * gradient[i];
    }
    return Math.abs(end.computeEnergy() - start.computeEnergy());
  }
}

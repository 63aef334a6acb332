import { maxBy, clamp, range, sum } from "../../math/arrays";
import { covariance, mean, sd, variance } from "../../math/moments";
import { type Random, createStudentGenerator } from "../../math/random";
import type { Step } from "../../samplers/chain";
import { runSliceUpdate } from "../../samplers/slice";
import { computeDegrees, computeLogDegreesPrior, computeLogGroupPosterior, type StudentGroup } from "./student-target";

/** A parameter as a straight line in 1/ν, with this much scatter about it. */
interface Line {
  intercept: number;
  slope: number;
  scatter: number;
}

interface State {
  group: StudentGroup;
  u: number;
  t: number;
  logPosterior: number;
  uLine: Line;
  tLine: Line;
}

const UNTUNED: Line = { intercept: 0, slope: 0, scatter: 1 };

/** The proposals are Student t with these degrees of freedom, so that their tails outlast the posterior's. */
const [GROUP_TAILS, DEGREES_TAILS] = [10, 5];
/** Below these sizes the posterior is far from normal, and slice updates, which are then cheap, join in. */
const [SMALL_GROUP, SMALL_DATA] = [30, 80];

/** A slice as narrow as the posterior of many rows would take hundreds of sweeps to reach it from the start. */
const SETTLING_WIDTH = 2;

const getEffectiveSize = ({ values, weight }: StudentGroup): number => values.length * weight;

const logProposal = (distance: number, tails: number): number =>
  (-(tails + 1) / 2) * Math.log1p((distance * distance) / tails);

function fitLine(xs: number[], ys: number[], fallback: Line): Line {
  const slope = covariance(xs, ys) / variance(xs) || 0;
  const residuals = ys.map((y, i) => y - slope * xs[i]);
  const scatter = sd(residuals);
  return scatter > 0 ? { intercept: mean(residuals), slope, scatter } : fallback;
}

/**
 * A Markov chain for the Student-t model, on its marginal likelihood. It is tuned before its first row, and then fixed.
 * A step proposes each group's (μ, σ) afresh, and then ν, sliding every σ along the ridge that ties it to ν.
 * Both proposals are close to the posterior, so that nearly independent draws cost two passes over the data.
 */
class StudentChain {
  private z = 0;
  private zProposal = { centre: 0, scale: 1 };
  private states: State[] = [];
  private readonly candidates: Float64Array;
  private readonly groupVariate: () => number;
  private readonly degreesVariate: () => number;
  private readonly smallData: boolean;

  constructor(
    groups: StudentGroup[],
    private readonly random: Random,
  ) {
    this.groupVariate = createStudentGenerator(random, GROUP_TAILS);
    this.degreesVariate = createStudentGenerator(random, DEGREES_TAILS);
    this.smallData = sum(groups.map(getEffectiveSize)) < SMALL_DATA;
    this.candidates = new Float64Array(groups.length);
    // Data in two clusters have two modes: heavy tails about the larger cluster, and light ones about both.
    // No step crosses between them, so the chain settles near each and goes on from the higher.
    const settled = [false, true].map((lightTails) => {
      this.start(groups, lightTails);
      for (let sweep = 0; sweep < 20; sweep++) this.sliceEverything(SETTLING_WIDTH);
      return { z: this.z, states: this.states, height: this.logPosterior() };
    });
    ({ z: this.z, states: this.states } = maxBy(settled, ({ height }) => height));
    this.tune(60, () => this.sliceEverything());
    this.tune(400, () => this.step());
  }

  step(): void {
    for (const state of this.states) {
      this.proposeGroup(state);
      if (getEffectiveSize(state.group) < SMALL_GROUP) this.sliceGroup(state);
    }
    this.proposeDegrees();
    if (this.smallData) this.sliceDegrees();
  }

  /** Each group's μ and σ, and then ν. */
  write(row: Float64Array): void {
    this.states.forEach(({ group, u, t }, index) => {
      const sigma = Math.exp(t) * group.unit;
      row[2 * index] = group.origin + u * sigma;
      row[2 * index + 1] = sigma;
    });
    row[2 * this.states.length] = computeDegrees(this.z);
  }

  /** Scatters the chain about each group's median and mad, or for light tails about its mean and sd. */
  private start(groups: StudentGroup[], lightTails: boolean): void {
    const { normal } = this.random;
    this.z = (lightTails ? 3.5 : -1) + normal() / 2;
    this.states = groups.map((group) => {
      const { values, sigmaBounds } = group;
      const [centre, spread] = lightTails ? [mean(values), sd(values)] : [0, 1];
      const sigma = clamp(spread * Math.exp(normal() / 2), 1.01 * sigmaBounds[0], 0.99 * sigmaBounds[1]);
      const [u, t] = [centre / sigma + normal() / 2, Math.log(sigma)];
      const logPosterior = computeLogGroupPosterior(group, u, t, computeDegrees(this.z));
      return { group, u, t, logPosterior, uLine: UNTUNED, tLine: UNTUNED };
    });
  }

  private sliceEverything(width?: number): void {
    for (const state of this.states) this.sliceGroup(state, width);
    this.sliceDegrees();
  }

  private tune(steps: number, move: () => void): void {
    const history = range(steps).map(() => {
      move();
      return { z: this.z, us: this.states.map(({ u }) => u), ts: this.states.map(({ t }) => t) };
    });
    const zs = history.map(({ z }) => z);
    const xs = zs.map((z) => 1 / computeDegrees(z));
    this.zProposal = { centre: mean(zs), scale: 0.95 * sd(zs) || this.zProposal.scale };
    this.states.forEach((state, index) => {
      const us = history.map((visit) => visit.us[index]);
      const ts = history.map((visit) => visit.ts[index]);
      state.uLine = fitLine(xs, us, state.uLine);
      state.tLine = fitLine(xs, ts, state.tLine);
    });
  }

  private isAccepted(logRatio: number): boolean {
    return Math.log(this.random.uniform()) < logRatio;
  }

  private proposeGroup(state: State): void {
    const { uLine, tLine } = state;
    const degrees = computeDegrees(this.z);
    const uCentre = uLine.intercept + uLine.slope / degrees;
    const tCentre = tLine.intercept + tLine.slope / degrees;
    const uDistance = this.groupVariate();
    const tDistance = this.groupVariate();
    const u = uCentre + uLine.scatter * uDistance;
    const t = tCentre + tLine.scatter * tDistance;
    const logPosterior = computeLogGroupPosterior(state.group, u, t, degrees);
    const forward = logProposal(uDistance, GROUP_TAILS) + logProposal(tDistance, GROUP_TAILS);
    const backward =
      logProposal((state.u - uCentre) / uLine.scatter, GROUP_TAILS) +
      logProposal((state.t - tCentre) / tLine.scatter, GROUP_TAILS);
    if (!this.isAccepted(logPosterior - state.logPosterior + backward - forward)) return;
    state.u = u;
    state.t = t;
    state.logPosterior = logPosterior;
  }

  private proposeDegrees(): void {
    const { centre, scale } = this.zProposal;
    const distance = this.degreesVariate();
    const z = centre + scale * distance;
    const correction = logProposal((this.z - centre) / scale, DEGREES_TAILS) - logProposal(distance, DEGREES_TAILS);
    if (this.isAccepted(this.evaluateLogPosterior(z) - this.logPosterior() + correction)) this.moveTo(z);
  }

  private sliceDegrees(): void {
    this.moveTo(runSliceUpdate((z) => this.evaluateLogPosterior(z), this.z, this.logPosterior(), 2, this.random));
  }

  private sliceGroup(state: State, width = 4 / Math.sqrt(getEffectiveSize(state.group))): void {
    const { group } = state;
    const degrees = computeDegrees(this.z);
    const visit = (u: number, t: number): number =>
      (state.logPosterior = computeLogGroupPosterior(group, u, t, degrees));
    state.u = runSliceUpdate((u) => visit(u, state.t), state.u, state.logPosterior, width, this.random);
    state.t = runSliceUpdate((t) => visit(state.u, t), state.t, state.logPosterior, width, this.random);
  }

  private logPosterior(): number {
    let total = computeLogDegreesPrior(this.z);
    for (const state of this.states) total += state.logPosterior;
    return total;
  }

  /** The log posterior at z, with each group slid along its lines. A shear keeps volume, so there is no Jacobian. */
  private evaluateLogPosterior(z: number): number {
    const degrees = computeDegrees(z);
    const shift = 1 / degrees - 1 / computeDegrees(this.z);
    let total = computeLogDegreesPrior(z);
    for (let index = 0; index < this.states.length; index++) {
      const { group, u, t, uLine, tLine } = this.states[index];
      total += this.candidates[index] = computeLogGroupPosterior(
        group,
        u + uLine.slope * shift,
        t + tLine.slope * shift,
        degrees,
      );
    }
    return total;
  }

  /** Takes the z at which `logPosteriorAt` was last called. */
  private moveTo(z: number): void {
    const shift = 1 / computeDegrees(z) - 1 / computeDegrees(this.z);
    this.states.forEach((state, index) => {
      state.u += state.uLine.slope * shift;
      state.t += state.tLine.slope * shift;
      state.logPosterior = this.candidates[index];
    });
    this.z = z;
  }
}

export function createStudentSampler(groups: StudentGroup[], random: Random): Step {
  const chain = new StudentChain(groups, random);
  return (row) => {
    chain.step();
    chain.write(row);
  };
}

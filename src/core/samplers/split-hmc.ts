import type { Random } from "../math/random";
import { type LogDensity, PhasePoint, type Transition } from "./log-density";

/** Just over a quarter turn, so that the negative correlation of accepted moves offsets the rejections. */
const ROTATION_ANGLE = 1.85;

export type Kernel = (point: PhasePoint) => Transition;

function createTransition(point: PhasePoint, logAcceptance: number): Transition {
  // A large energy error is an ordinary rejection here: the interleaved NUTS transitions explore that region.
  return {
    acceptance: Math.min(1, Math.exp(logAcceptance)),
    isDivergent: false,
    energy: point.computeEnergy(),
    treeDepth: 0,
  };
}

/**
 * Hamiltonian Monte Carlo for a density near the standard normal (Shahbaba, Lan, Johnson and Neal 2014). The normal
 * part of the flow is an exact rotation, and the remainder acts through kicks between `stepCount` partial rotations.
 */
export function createSplitHmcKernel(density: LogDensity, random: Random, stepCount: number): Kernel {
  const proposal = new PhasePoint(density.dimension);
  const angle = ROTATION_ANGLE / stepCount;
  return (point) => {
    point.drawMomentum(random);
    proposal.copyFrom(point);
    for (let step = 0; step < stepCount; step++) {
      kick(proposal, angle / 2);
      rotate(proposal, angle);
      proposal.evaluate(density);
      kick(proposal, angle / 2);
    }
    const logAcceptance = point.computeEnergy() - proposal.computeEnergy();
    if (Math.log(random.uniform()) < logAcceptance) point.copyFrom(proposal);
    return createTransition(point, logAcceptance);
  };
}

/**
 * The rotation without kicks, which is the Crank–Nicolson proposal and needs no gradient. The density's approximation
 * is used wherever its error cannot change the decision, so the chain is that of the exact density. The point's
 * gradient and log density must be evaluated again before another kernel uses them.
 */
export function createRotationKernel(density: LogDensity, random: Random): Kernel {
  const proposal = new PhasePoint(density.dimension);
  const approximate = density.approximate ?? ((position) => ({ value: density.evaluate(position), maxError: 0 }));
  let pointError = 0;
  return (point) => {
    point.drawMomentum(random);
    proposal.copyFrom(point);
    rotate(proposal, ROTATION_ANGLE);
    const approximation = approximate(proposal.position);
    let proposalError = approximation.maxError;
    proposal.logDensity = approximation.value;
    const threshold = Math.log(random.uniform());
    let logAcceptance = point.computeEnergy() - proposal.computeEnergy();
    while (pointError + proposalError > 0 && !(Math.abs(logAcceptance - threshold) > pointError + proposalError)) {
      const refined = proposalError < pointError ? point : proposal;
      refined.logDensity = density.evaluate(refined.position);
      if (refined === point) pointError = 0;
      else proposalError = 0;
      logAcceptance = point.computeEnergy() - proposal.computeEnergy();
    }
    if (threshold < logAcceptance) {
      point.copyFrom(proposal);
      pointError = proposalError;
    }
    return createTransition(point, logAcceptance);
  };
}

function rotate({ position, momentum }: PhasePoint, angle: number): void {
  const [cosine, sine] = [Math.cos(angle), Math.sin(angle)];
  for (let i = 0; i < position.length; i++) {
    const value = position[i];
    position[i] = cosine * value + sine * momentum[i];
    momentum[i] = cosine * momentum[i] - sine * value;
  }
}

function kick({ position, momentum, gradient }: PhasePoint, duration: number): void {
  for (let i = 0; i < position.length; i++) momentum[i] += duration * (gradient[i] + position[i]);
}

import { range } from "./arrays";

export interface QuadratureNode {
  x: number;
  weight: number;
}

/** The Gauss–Legendre rule on [−1, 1]: the roots of the Legendre polynomial, found by Newton's method. */
function createLegendreRule(order: number): QuadratureNode[] {
  return range(order).map((root) => {
    let x = Math.cos((Math.PI * (root + 0.75)) / (order + 0.5));
    let slope = 0;
    for (let step = 0; step < 6; step++) {
      let previous = 1;
      let current = x;
      for (let k = 2; k <= order; k++) {
        const next = ((2 * k - 1) * x * current - (k - 1) * previous) / k;
        previous = current;
        current = next;
      }
      slope = (order * (x * current - previous)) / (x * x - 1);
      x -= current / slope;
    }
    return { x, weight: 2 / ((1 - x * x) * slope * slope) };
  });
}

const RULE = createLegendreRule(8);

/** The integral over one stretch on which `f` is smooth. */
export function integratePanel(f: (x: number) => number, from: number, to: number): number {
  const [middle, half] = [(from + to) / 2, (to - from) / 2];
  let total = 0;
  for (const { x, weight } of RULE) total += weight * f(middle + half * x);
  return total * half;
}

/** The integral from the first knot to the last. Knots mark the features; panels are halved until they agree. */
export function integrate(f: (x: number) => number, knots: readonly number[], tolerance: number): number {
  const refinePanel = (from: number, to: number, whole: number, depth: number): number => {
    const middle = (from + to) / 2;
    const [left, right] = [integratePanel(f, from, middle), integratePanel(f, middle, to)];
    if (depth === 0 || !(Math.abs(left + right - whole) > tolerance)) return left + right;
    return refinePanel(from, middle, left, depth - 1) + refinePanel(middle, to, right, depth - 1);
  };
  let total = 0;
  for (let i = 1; i < knots.length; i++) {
    total += refinePanel(knots[i - 1], knots[i], integratePanel(f, knots[i - 1], knots[i]), 12);
  }
  return total;
}

/** Nodes whose weights, summing to 1, turn the density exp(`logDensity`) into a finite mixture. */
export function computeMixtureNodes(
  logDensity: (x: number) => number,
  knots: readonly number[],
): { nodes: QuadratureNode[]; logMass: number } {
  const raw = knots.slice(1).flatMap((to, panel) => {
    const [middle, half] = [(knots[panel] + to) / 2, (to - knots[panel]) / 2];
    return RULE.map(({ x, weight }) => {
      const position = middle + half * x;
      return { x: position, logWeight: Math.log(weight * half) + logDensity(position) };
    });
  });
  const top = raw.reduce((max, node) => Math.max(max, node.logWeight), -Infinity);
  const mass = raw.reduce((total, node) => total + Math.exp(node.logWeight - top), 0);
  const nodes = raw.map(({ x, logWeight }) => ({ x, weight: Math.exp(logWeight - top) / mass }));
  return { nodes: nodes.filter(({ weight }) => weight > 1e-17), logMass: top + Math.log(mass) };
}

export interface Peak {
  position: number;
  width: number;
}

/** Knots that step away from each peak, ever wider, until the density has fallen below notice. */
export function computeKnots(
  logDensity: (x: number) => number,
  peaks: readonly Peak[],
  growth: number = 1.5,
): number[] {
  const floor = Math.max(...peaks.map(({ position }) => logDensity(position))) - 42;
  const knots = new Set<number>();
  for (const { position, width } of peaks) {
    knots.add(position);
    for (const direction of [-1, 1]) {
      let x = position;
      for (let step = width, steps = 0; steps < 400 && logDensity(x) > floor; step *= growth, steps++) {
        knots.add((x += direction * step));
      }
    }
  }
  return [...knots].sort((a, b) => a - b);
}

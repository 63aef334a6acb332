import { maxBy, clamp, countLessOrEqual, range } from "../math/arrays";
import { integrate, integratePanel } from "../math/quadrature";
import { findPeak } from "../math/roots";
import type { Distribution } from "./distribution";

/**
 * A distribution known only by its unnormalised log density, between the first knot and the last.
 * Its cdf is a cubic spline, refined to about 1e-10, so that a quantile is cheap enough to draw with.
 * The density is a function of the distance from `origin`, so that a large offset costs no digits.
 */
export function createTabulatedDistribution(
  logDensity: (offset: number) => number,
  knots: number[],
  origin: number = 0,
): Distribution {
  const maxLogDensity = Math.max(...knots.map(logDensity));
  const relativeDensity = (offset: number): number => Math.exp(logDensity(offset) - maxLogDensity);
  const { edges, masses, heights } = tabulate(relativeDensity, knots);
  const total = masses[masses.length - 1];

  const interpolateMass = (cell: number, fraction: number): [mass: number, slope: number] => {
    const width = edges[cell + 1] - edges[cell];
    const [rise, first, last] = [masses[cell + 1] - masses[cell], heights[cell] * width, heights[cell + 1] * width];
    const [square, cube] = [3 * rise - 2 * first - last, first + last - 2 * rise];
    return [
      fraction * (first + fraction * (square + fraction * cube)),
      first + fraction * (2 * square + 3 * fraction * cube),
    ];
  };
  const findCell = (ascending: number[], value: number): number =>
    clamp(countLessOrEqual(ascending, value) - 1, 0, edges.length - 2);

  const computeMoment = (f: (offset: number) => number): number =>
    integrate((offset) => f(offset) * (relativeDensity(offset) / total), edges, Infinity);
  const meanOffset = computeMoment((offset) => offset);
  const peakIndex = maxBy(range(edges.length), (i) => heights[i]);

  const sd = Math.sqrt(computeMoment((offset) => (offset - meanOffset) ** 2));
  const modeOffset = findPeak(
    logDensity,
    edges[Math.max(peakIndex - 1, 0)],
    edges[Math.min(peakIndex + 1, edges.length - 1)],
  );

  const locate = (origin: number): Distribution => ({
    pdf: (x) => relativeDensity(x - origin) / total,
    cdf: (x) => {
      const cell = findCell(edges, x - origin);
      const fraction = clamp((x - origin - edges[cell]) / (edges[cell + 1] - edges[cell]), 0, 1);
      return clamp((masses[cell] + interpolateMass(cell, fraction)[0]) / total, 0, 1);
    },
    quantile: (p) => {
      if (p <= 0 || p >= 1) return p <= 0 ? -Infinity : Infinity;
      const cell = findCell(masses, p * total);
      const targetMass = p * total - masses[cell];
      let fraction = targetMass / (masses[cell + 1] - masses[cell]);
      for (let step = 0; step < 3; step++) {
        const [mass, slope] = interpolateMass(cell, fraction);
        if (slope > 0) fraction = clamp(fraction - (mass - targetMass) / slope, 0, 1);
      }
      return origin + edges[cell] + fraction * (edges[cell + 1] - edges[cell]);
    },
    mean: origin + meanOffset,
    sd,
    mode: origin + modeOffset,
    shape: "any",
    shift: { origin, getOffsets: () => locate(0) },
  });
  return locate(origin);
}

interface CdfTable {
  edges: number[];
  /** The mass below each edge, and the density at it. */
  masses: number[];
  heights: number[];
}

function tabulate(density: (x: number) => number, knots: number[]): CdfTable {
  const tolerance = 1e-9 * integrate(density, knots, Infinity);
  const table: CdfTable = { edges: [knots[0]], masses: [0], heights: [density(knots[0])] };
  const append = (edge: number, mass: number, height: number): void => {
    table.edges.push(edge);
    table.masses.push(table.masses[table.masses.length - 1] + mass);
    table.heights.push(height);
  };
  const extendTo = (to: number, height: number, depth: number): void => {
    const last = table.edges.length - 1;
    const [from, heightFrom] = [table.edges[last], table.heights[last]];
    const middle = (from + to) / 2;
    const [left, right] = [integratePanel(density, from, middle), integratePanel(density, middle, to)];
    const heightMiddle = density(middle);
    // The spline over the whole cell must predict both the mass and the density at its middle.
    const massError = (right - left) / 2 + ((heightFrom - height) * (to - from)) / 8;
    const slopeError = 1.5 * (left + right) - ((heightFrom + height) / 4 + heightMiddle) * (to - from);
    if (depth > 0 && Math.abs(massError) + Math.abs(slopeError) / 4 > tolerance) {
      extendTo(middle, heightMiddle, depth - 1);
      extendTo(to, height, depth - 1);
    } else {
      append(middle, left, heightMiddle);
      append(to, right, height);
    }
  };
  for (const knot of knots.slice(1)) extendTo(knot, density(knot), 9);
  return table;
}

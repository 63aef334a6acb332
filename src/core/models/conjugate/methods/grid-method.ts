import type { Distribution } from "../../../distributions/distribution";
import { sortUnique, linspace } from "../../../math/arrays";
import type { NormalPosterior } from "../priors/prior";
import { computeCellCenters, type Grid, createGridSampler } from "../../../samplers/grid";
import type { Method } from "./method";

type Marginal = Pick<Distribution, "cdf" | "quantile">;

/** The most by which the masses of a cell's two halves may differ, since draws are spread evenly over it. */
const LOPSIDED = 3e-4;

/** Halves a cell until its mass is even. Only one that reaches into the gap between two modes needs it. */
function subdivideCell(cdf: Marginal["cdf"], from: number, to: number): number[] {
  const middle = (from + to) / 2;
  if (!(middle > from && middle < to && Math.abs(cdf(from) + cdf(to) - 2 * cdf(middle)) > LOPSIDED)) return [];
  return [...subdivideCell(cdf, from, middle), middle, ...subdivideCell(cdf, middle, to)];
}

/**
 * Grid lines at quantiles that reach to one part in a million, so that cells are narrow where the mass is, and widen
 * to follow a heavy tail.
 */
function chooseGridLines({ cdf, quantile }: Marginal): number[] {
  const logits = linspace(-14, 14, 57);
  const anchors = logits.map((logit) => quantile(1 / (1 + Math.exp(-logit))));
  const lines = sortUnique(
    anchors.slice(1).flatMap((to, i) => linspace(anchors[i], to, Math.abs(logits[i] + 0.25) < 6 ? 8 : 4)),
  );
  // A posterior narrower than the spacing of doubles still needs one cell.
  if (lines.length === 1) return [-1, 1].map((side) => lines[0] + side * Math.abs(lines[0]) * Number.EPSILON);
  return [lines[0], ...lines.slice(1).flatMap((to, i) => [...subdivideCell(cdf, lines[i], to), to])];
}

/** In μ and log σ². */
export function buildPosteriorGrid(posterior: NormalPosterior): Grid {
  const { cdf, quantile } = posterior.sigma2;
  const xEdges = chooseGridLines(posterior.mu);
  const yEdges = chooseGridLines({ cdf: (y) => cdf(Math.exp(y)), quantile: (p) => Math.log(quantile(p)) });
  const [mus, logVariances] = [computeCellCenters(xEdges), computeCellCenters(yEdges)];
  const logDensities = new Float64Array(mus.length * logVariances.length);
  const variances = logVariances.map(Math.exp);
  const shape = posterior.conditionalShape;
  mus.forEach((mu, i) => {
    // Given μ the density is inverse gamma, so a line of cells follows from its peak without a logarithm in each.
    const peak = posterior.conditionalScale(mu) / shape;
    const logPeak = Math.log(peak);
    const top = posterior.logDensity(mu, peak) + logPeak;
    for (let j = 0; j < variances.length; j++) {
      logDensities[i * variances.length + j] = top - shape * (logVariances[j] - logPeak + (peak / variances[j] - 1));
    }
  });
  return { xEdges, yEdges, logDensities };
}

const grids = new WeakMap<NormalPosterior, Grid>();

export const gridMethod: Method = {
  label: "Grid",
  how: "a cell of a grid by its mass, then a point in it",
  markov: false,
  sampler(posterior, random) {
    const grid = grids.get(posterior) ?? buildPosteriorGrid(posterior);
    grids.set(posterior, grid);
    const draw = createGridSampler(grid, random);
    return (row, offset) => {
      draw(row, offset);
      row[offset + 1] = Math.exp(row[offset + 1]);
    };
  },
};

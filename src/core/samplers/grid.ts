import { clamp, countLessOrEqual, extent } from "../math/arrays";
import type { Random } from "../math/random";

/** Writes two parameters into `row`, from `offset` on. */
export type PairStep = (row: Float64Array, offset: number) => void;

/** A two-parameter density on rectangular cells. Cell (i, j) has index i·(yEdges.length − 1) + j. */
export interface Grid {
  xEdges: number[];
  yEdges: number[];
  /** Unnormalised, at each cell's centre. */
  logDensities: Float64Array;
}

export function computeCellCenters(edges: number[]): number[] {
  return edges.slice(1).map((edge, i) => (edges[i] + edge) / 2);
}

/** Each cell's mass, on the scale at which the log density `top` is 1. A density that is not defined counts as 0. */
export function computeCellMasses(
  { xEdges, yEdges, logDensities }: Grid,
  top: number = extent(logDensities)[1],
): Float64Array {
  const masses = new Float64Array(logDensities.length);
  for (let i = 1, cell = 0; i < xEdges.length; i++) {
    const width = xEdges[i] - xEdges[i - 1];
    for (let j = 1; j < yEdges.length; j++, cell++) {
      const below = logDensities[cell] - top;
      if (below > -60) masses[cell] = Math.exp(below) * width * (yEdges[j] - yEdges[j - 1]);
    }
  }
  return masses;
}

/** The share of the mass in each column (axis 0) or row (axis 1) of cells. */
export function computeMarginalMasses(grid: Grid, axis: 0 | 1): Float64Array {
  const rows = grid.yEdges.length - 1;
  const sums = new Float64Array(axis === 0 ? grid.xEdges.length - 1 : rows);
  let total = 0;
  computeCellMasses(grid).forEach((mass, cell) => {
    sums[axis === 0 ? Math.floor(cell / rows) : cell % rows] += mass;
    total += mass;
  });
  return sums.map((mass) => mass / total);
}

/** The log density anywhere on the grid, interpolated between the centres of the cells. */
export function createInterpolator({ xEdges, yEdges, logDensities }: Grid): (x: number, y: number) => number {
  const [xs, ys] = [computeCellCenters(xEdges), computeCellCenters(yEdges)];
  const floor = extent(logDensities)[1] - 60;
  const floored = logDensities.map((value) => (value > floor ? value : floor));
  const getLogDensity = (i: number, j: number): number => floored[i * ys.length + j];
  const locate = (centres: number[], value: number): [number, number] => {
    const index = clamp(countLessOrEqual(centres, value) - 1, 0, centres.length - 2);
    return [index, clamp((value - centres[index]) / (centres[index + 1] - centres[index]), 0, 1)];
  };
  return (x, y) => {
    const [[i, p], [j, q]] = [locate(xs, x), locate(ys, y)];
    return (
      (1 - p) * ((1 - q) * getLogDensity(i, j) + q * getLogDensity(i, j + 1)) +
      p * ((1 - q) * getLogDensity(i + 1, j) + q * getLogDensity(i + 1, j + 1))
    );
  };
}

interface CellTable {
  cumulative: Float64Array;
  /** For equal slices of probability, the first cell that reaches each: a draw then searches only a cell or two. */
  guide: Int32Array;
}

const cellTables = new WeakMap<Grid, CellTable>();

function createCellTable(grid: Grid): CellTable {
  const cumulative = computeCellMasses(grid);
  for (let cell = 1; cell < cumulative.length; cell++) cumulative[cell] += cumulative[cell - 1];
  const total = cumulative[cumulative.length - 1];
  for (let cell = 0; cell < cumulative.length; cell++) cumulative[cell] /= total;
  const guide = new Int32Array(cumulative.length);
  for (let slice = 0, cell = 0; slice < guide.length; slice++) {
    while (cumulative[cell] < slice / guide.length) cell++;
    guide[slice] = cell;
  }
  return { cumulative, guide };
}

/** Draws a cell by its mass, and a point within it. */
export function createGridSampler(grid: Grid, random: Random): PairStep {
  const table = cellTables.get(grid) ?? createCellTable(grid);
  cellTables.set(grid, table);
  const { cumulative, guide } = table;
  const { xEdges, yEdges } = grid;
  const rows = yEdges.length - 1;
  return (row, offset) => {
    const u = random.uniform();
    let cell = guide[Math.floor(u * guide.length)];
    while (cumulative[cell] < u) cell++;
    const i = Math.floor(cell / rows);
    const j = cell - i * rows;
    row[offset] = xEdges[i] + random.uniform() * (xEdges[i + 1] - xEdges[i]);
    row[offset + 1] = yEdges[j] + random.uniform() * (yEdges[j + 1] - yEdges[j]);
  };
}

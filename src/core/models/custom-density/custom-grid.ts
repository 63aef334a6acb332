import { InputError } from "../../errors";
import type { Finding } from "../../finding";
import { clamp, concatenate, countLessOrEqual, linspace, extent, sum } from "../../math/arrays";
import { computeCellMasses, computeCellCenters, type Grid, computeMarginalMasses } from "../../samplers/grid";
import { formatList } from "../../text/text";
import type { CustomDensity } from "./log-density";

export interface GridJob {
  density: CustomDensity;
  xs: number[];
  ys: Float64Array;
}

/** Gives `logDensityLine` for each of the job's xs, on as many threads as there are. */
export type GridRunner = (job: GridJob) => Promise<Float64Array[]>;

type Box = [x: [number, number], y: [number, number]];

const COARSE = 40;
/** Cells whose log density is this far below the top hold no mass that matters. */
const NEGLIGIBLE = 25;
const MASS_THAT_MATTERS = 0.001;
/** A line of cells is crowded when it holds this many times its even share of the mass. */
const CROWDED = 10;

type Evaluator = (edges: number[][]) => Promise<Grid>;

const getEdges = (grid: Grid, axis: number): number[] => (axis === 0 ? grid.xEdges : grid.yEdges);
const createEvenEdges = (box: Box, cells: number): number[][] =>
  box.map(([low, high]) => linspace(low, high, cells + 1));

/** Evaluates a typed density where its mass is, within the user's ranges, and looks beyond them for more. */
export async function evaluateAdaptiveGrid(
  density: CustomDensity,
  run: GridRunner,
): Promise<{ grid: Grid; finding?: Finding }> {
  const evaluate: Evaluator = async ([xEdges, yEdges]) => {
    const lines = await run({
      density,
      xs: computeCellCenters(xEdges),
      ys: Float64Array.from(computeCellCenters(yEdges)),
    });
    return { xEdges, yEdges, logDensities: concatenate(lines) };
  };
  const [firstColumn] = density.columns.values();
  const cells = (firstColumn?.length ?? 0) > 200 ? 100 : 256;

  // Ranges may be far wider than the posterior. The first look is a fine one, so that a small second mode is seen.
  let box = density.params.map(({ low, high }) => [low, high]) as Box;
  let grid = await evaluate(createEvenEdges(box, cells));
  for (let round = 0; round < 12; round++) {
    const occupied = findOccupiedBox(grid);
    if (occupied.every(([low, high], axis) => high - low > 0.5 * (box[axis][1] - box[axis][0]))) break;
    if (!occupied.every((ends) => isDivisible(ends, cells))) break;
    grid = await evaluate(createEvenEdges((box = occupied), cells));
  }
  // Heavy tails or far modes keep the box wide, so the cells must crowd in where the mass is.
  for (let round = 0; round < 8; round++) {
    const masses = [computeMarginalMasses(grid, 0), computeMarginalMasses(grid, 1)];
    if (masses.every((shares) => extent(shares)[1] < CROWDED / cells)) break;
    const edges = masses.map((shares, axis) => respaceEdges(getEdges(grid, axis), shares));
    if (edges.some((line) => new Set(line).size < line.length)) break;
    grid = await evaluate(edges);
  }
  return { grid, finding: await createEdgeFinding(density, grid, box, evaluate) };
}

/** Whether doubles are fine enough to cut a range into this many cells. */
function isDivisible([low, high]: Box[0], cells: number): boolean {
  return (high - low) / cells > 4 * Number.EPSILON * Math.max(Math.abs(low), Math.abs(high));
}

/** As many edges again, spaced by the square root of the density: closely on a peak, and by ratios in a Cauchy tail. */
function respaceEdges(edges: number[], masses: Float64Array): number[] {
  const widths = masses.map((_, i) => edges[i + 1] - edges[i]);
  const getHeight = (i: number): number => masses[i] / widths[i] || 0;
  // A peak that is not yet resolved may lie in the next cell.
  const claims = widths.map(
    (width, i) => width * Math.sqrt(Math.max(getHeight(i - 1), getHeight(i), getHeight(i + 1))),
  );
  // Every cell keeps a little, so that none grows without bound.
  const minClaim = (0.2 * sum(claims)) / claims.length;
  const claimed = [0];
  for (const claim of claims) claimed.push(claimed[claimed.length - 1] + claim + minClaim);
  const inner = linspace(0, claimed[claims.length], edges.length)
    .slice(1, -1)
    .map((target) => {
      const cell = clamp(countLessOrEqual(claimed, target) - 1, 0, claims.length - 1);
      return edges[cell] + (widths[cell] * (target - claimed[cell])) / (claims[cell] + minClaim);
    });
  return [edges[0], ...inner, edges[claims.length]];
}

/** Weighs a band beyond each of the user's limits that the mass reaches. */
async function createEdgeFinding(
  { params }: CustomDensity,
  grid: Grid,
  box: Box,
  evaluate: Evaluator,
): Promise<Finding | undefined> {
  const top = extent(grid.logDensities)[1];
  const inside = sum(computeCellMasses(grid));
  const cuts: { text: string; mass: number }[] = [];
  const widened = params.map((param) => ({ ...param }));
  for (const [axis, { name, low, high }] of params.entries()) {
    for (const [side, limit] of [low, high].entries()) {
      if (box[axis][side] !== limit) continue;
      const outward = side ? 1 : -1;
      const depth = (box[axis][1] - box[axis][0]) / 2;
      // The band's cells are thinnest at the limit. Along it they follow the grid's.
      const across = linspace(0, 1, COARSE + 1).map((share) => limit + outward * depth * share * share);
      const along = getEdges(grid, 1 - axis).filter((_, i) => i % 4 === 0);
      const band = await evaluate([along, along].with(axis, side ? across : across.reverse()));
      const mass = sum(computeCellMasses(band, top));
      if (!(mass > MASS_THAT_MATTERS * inside)) continue;
      cuts.push({ text: `${side ? "above" : "below"} ${name} = ${limit}`, mass });
      widened[axis][side ? "high" : "low"] += outward * (high - low);
    }
  }
  if (cuts.length === 0) return undefined;
  const lost = 1 / (1 + inside / sum(cuts.map(({ mass }) => mass)));
  return {
    code: "grid-edge",
    severity: "warning",
    message: `The grid cuts off at least ${Number((100 * lost).toPrecision(2))}% of the posterior, ${formatList(cuts.map(({ text }) => text))}. Widen the range, unless it is a true bound.`,
    remedy: { label: "Widen the range", change: { params: widened } },
  };
}

/** The cells that hold the mass, with a margin. */
function findOccupiedBox({ xEdges, yEdges, logDensities }: Grid): Box {
  const top = extent(logDensities)[1];
  if (logDensities.includes(Infinity))
    throw new InputError(
      "The log density is infinite inside the ranges. Check for a division by zero, or narrow them.",
    );
  if (top === -Infinity)
    throw new InputError(
      "The log density is not a finite number anywhere inside the ranges. Check the expression and the ranges.",
    );
  const rows = yEdges.length - 1;
  const cells = [...logDensities.keys()].filter((cell) => logDensities[cell] > top - NEGLIGIBLE);
  const getEnclosingRange = (edges: number[], indices: number[]): [number, number] => {
    const [first, last] = extent(indices);
    return [edges[Math.max(first - 2, 0)], edges[Math.min(last + 3, edges.length - 1)]];
  };
  return [
    getEnclosingRange(
      xEdges,
      cells.map((cell) => Math.floor(cell / rows)),
    ),
    getEnclosingRange(
      yEdges,
      cells.map((cell) => cell % rows),
    ),
  ];
}

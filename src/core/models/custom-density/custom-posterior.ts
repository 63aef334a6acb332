import { countLessOrEqual } from "../../math/arrays";
import { computeCellCenters, computeMarginalMasses, createGridSampler, type Grid } from "../../samplers/grid";
import type { Estimand } from "../estimand";
import type { Model } from "../fitted-model";

/** A typed log density, evaluated on a grid. */
export interface PreparedDensity {
  kind: "density";
  grid: Grid;
  parameterNames: string[];
}

const STEP_MILLISECONDS = 1e-4;

/** Linear between the centers of the cells. */
function createMarginalDensity(grid: Grid, axis: 0 | 1): (x: number) => number {
  const edges = axis === 0 ? grid.xEdges : grid.yEdges;
  const centers = computeCellCenters(edges);
  const heights = computeMarginalMasses(grid, axis).map((mass, cell) => mass / (edges[cell + 1] - edges[cell]));
  return (x) => {
    if (x < edges[0] || x > edges[edges.length - 1]) return 0;
    const next = countLessOrEqual(centers, x);
    if (next === 0 || next === centers.length) return heights[Math.max(next - 1, 0)];
    const fraction = (x - centers[next - 1]) / (centers[next] - centers[next - 1]);
    return heights[next - 1] + fraction * (heights[next] - heights[next - 1]);
  };
}

export function buildDensityModel({ grid, parameterNames }: PreparedDensity): Model {
  const estimands = parameterNames.map((name, axis): Estimand => ({
    name,
    kind: name,
    symbol: name,
    meaning: "",
    subject: name,
    source: axis,
    // The two parameters need not have the same units.
    takesThreshold: axis === 0,
    approximateDensity: createMarginalDensity(grid, axis === 0 ? 0 : 1),
  }));
  const description = { assumptions: "this log density, evaluated on a grid", sampler: "sampling the grid's cells" };
  return {
    sampler: {
      columns: estimands,
      isMarkov: false,
      stepMilliseconds: STEP_MILLISECONDS,
      createStep(random) {
        const drawPoint = createGridSampler(grid, random);
        return (row) => drawPoint(row, 0);
      },
    },
    fit: () => ({ description, isMarkov: false, estimands, focus: estimands, grid }),
  };
}

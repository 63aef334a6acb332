import { contours } from "d3-contour";
import type { Analysis } from "../analysis";
import type { Distribution } from "../../distributions/distribution";
import { normal } from "../../distributions/normal";
import type { Quantity } from "../../draws/draws";
import { maxBy, linspace, extent, range, sum } from "../../math/arrays";
import { type Interval, computeSortedQuantile } from "../../math/order-statistics";
import { createRandomStream } from "../../math/random";
import { sortFiniteValues } from "../../math/sort";
import type { Estimand } from "../../models/estimand";
import type { NormalPosterior } from "../../models/conjugate/priors/prior";
import { createIntervalFormatter, formatSignificant } from "../../text/numbers";
import { requireNormalModel } from "../methods-comparison";
import { computeCellCenters, type Grid, createGridSampler, createInterpolator } from "../../samplers/grid";
import { type Curve, sampleCurve, computePlotSpan, thinValues } from "./plot-data";

const MASSES = [0.25, 0.5, 0.8, 0.95];
const CELLS = 90;
const PROBES = 4000;

/** A two-parameter posterior as a map. If `logY`, every y here is a base-10 logarithm. */
export interface JointMap {
  names: [x: string, y: string];
  spans: [x: Interval, y: Interval];
  logY: boolean;
  /** Each encloses about its share of the probability. Gaps in a line are NaN. */
  contours: { mass: number; line: Curve }[];
  marginals: [x: Curve, y: Curve];
  mode: [x: number, y: number];
  marginalModes: [x: number, y: number];
}

interface Surface {
  logDensity(x: number, y: number): number;
  /** Draws independently, whichever method the user chose. */
  draw(): [number, number];
}

function computeContours(
  { logDensity, draw }: Surface,
  [xSpan, ySpan]: JointMap["spans"],
  toDataY: (toDisplayY: number) => number,
): JointMap["contours"] {
  const heights = sortFiniteValues(new Float64Array(PROBES).map(() => logDensity(...draw())));
  const [xs, ys] = [xSpan, ySpan].map((span) => linspace(...span, CELLS));
  const values = ys.flatMap((y) =>
    xs.map((x) => Math.max(logDensity(x, toDataY(y)), heights[0] - 50) || heights[0] - 50),
  );
  // d3 puts each value at the centre of a unit cell, and closes its rings along the border.
  const scaleToSpan = ([low, high]: Interval, position: number): number =>
    position < 0.5 || position > CELLS - 0.5 ? NaN : low + ((position - 0.5) * (high - low)) / (CELLS - 1);
  return MASSES.map((mass) => {
    const rings = contours()
      .size([CELLS, CELLS])
      .contour(values, computeSortedQuantile(heights, 1 - mass))
      .coordinates.flat();
    const points = rings.flatMap((ring) => [...ring, [NaN, NaN]]);
    return {
      mass,
      line: { xs: points.map(([x]) => scaleToSpan(xSpan, x)), ys: points.map(([, y]) => scaleToSpan(ySpan, y)) },
    };
  });
}

function createNormalMap(posterior: NormalPosterior): JointMap {
  const { mu, sigma2, jointMode } = posterior;
  const logY = sigma2.quantile(0.95) > 20 * sigma2.quantile(0.05);
  const [toDisplayY, toDataY] = logY ? [Math.log10, (y: number) => 10 ** y] : [Number, Number];
  const [minVariance, maxVariance] = [
    Math.min(sigma2.quantile(0.0002), jointMode.sigma2 / (logY ? 8 : 1)),
    sigma2.quantile(logY ? 0.98 : 0.995),
  ];
  const spans: JointMap["spans"] = [computePlotSpan(mu.quantile), [toDisplayY(minVariance), toDisplayY(maxVariance)]];
  const random = createRandomStream(1, 1);
  const variance = posterior.varianceVariates(random);
  const draw = (): [number, number] => {
    const y = variance();
    return [posterior.conditionalMean(y) + posterior.conditionalSd(y) * random.normal(), y];
  };
  return {
    names: ["μ", "σ²"],
    spans,
    logY,
    contours: computeContours({ logDensity: posterior.logDensity, draw }, spans, toDataY),
    marginals: [sampleCurve(mu.pdf, spans[0]), sampleCurve((y) => sigma2.pdf(toDataY(y)), spans[1])],
    mode: [jointMode.mu, toDisplayY(jointMode.sigma2)],
    marginalModes: [mu.mode, toDisplayY(sigma2.mode)],
  };
}

function createGridMap(grid: Grid, estimands: Estimand[]): JointMap {
  const step = createGridSampler(grid, createRandomStream(1, 1));
  const row = new Float64Array(2);
  const draw = (): [number, number] => (step(row, 0), [row[0], row[1]]);
  const probes = range(PROBES).map(draw);
  const spans = [grid.xEdges, grid.yEdges].map((edges, axis): Interval => {
    const [low, high] = extent(probes.map((probe) => probe[axis]));
    return [Math.max(edges[0], low - (high - low) / 20), Math.min(edges[edges.length - 1], high + (high - low) / 20)];
  }) as JointMap["spans"];
  const marginals = spans.map((span, axis) =>
    sampleCurve(estimands[axis].approximateDensity as Distribution["pdf"], span),
  ) as JointMap["marginals"];
  const top = grid.logDensities.indexOf(extent(grid.logDensities)[1]);
  const rows = grid.yEdges.length - 1;
  return {
    names: [estimands[0].name, estimands[1].name],
    spans,
    logY: false,
    contours: computeContours({ logDensity: createInterpolator(grid), draw }, spans, Number),
    marginals,
    mode: [computeCellCenters(grid.xEdges)[Math.floor(top / rows)], computeCellCenters(grid.yEdges)[top % rows]],
    marginalModes: marginals.map(({ xs, ys }) => xs[maxBy(range(xs.length), (i) => ys[i])]) as [number, number],
  };
}

const maps = new WeakMap<object, JointMap>();

export function computeJointMap({ model }: Analysis, group: number): JointMap {
  const posterior = model?.normal?.posteriors[group];
  const key = posterior ?? (model?.grid as Grid);
  const map =
    maps.get(key) ??
    (posterior ? createNormalMap(posterior) : createGridMap(model?.grid as Grid, model?.estimands ?? []));
  maps.set(key, map);
  return map;
}

/** How the modes relate to the classical estimates. */
function formatModeRemarks(analysis: Analysis, group: number): string[] {
  const { normal, groups } = requireNormalModel(analysis, "The joint mode");
  const { jointMode, mu, sigma2 } = normal.posteriors[group];
  const { n, sumSquaredDeviations: squares } = groups.statistics[group];
  const formatLocation = createIntervalFormatter([mu.quantile(0.25), mu.quantile(0.75)]);
  const formatMagnitude = (value: number): string =>
    formatSignificant(value, Math.max(3, Math.min(8, Math.ceil(Math.log10(n)) + 1)));
  const relation =
    normal.settings.prior.kind === "flat"
      ? "Under this flat prior the joint mode equals the first and the marginal mode the second: the same numbers, with another meaning."
      : "Under the flat prior the joint mode would equal the first, and the marginal mode the second.";
  return [
    `The joint mode is at μ = ${formatLocation(jointMode.mu)}, σ² = ${formatMagnitude(jointMode.sigma2)}. The marginal modes are μ = ${formatLocation(mu.mode)} and σ² = ${formatMagnitude(sigma2.mode)}.`,
    `The ML estimate of σ² is S/n = ${formatMagnitude(squares / n)}, and the REML estimate is S/(n − 1) = ${formatMagnitude(squares / (n - 1))}. ${relation}`,
    "Inference uses the marginals. The joint mode treats the other parameter as known, while a marginal averages over all that it might be.",
  ];
}

export interface Joint {
  map: JointMap;
  draws: Curve;
  truth?: [number, number];
  remarks: string[];
}

export function getJointView(analysis: Analysis, { group }: { group: number }): Joint {
  const map = computeJointMap(analysis, group);
  const posterior = analysis.model?.normal?.posteriors[group];
  const quantities: Quantity[] = posterior
    ? ["mu", "sigma2"].map((kind) => analysis.listByKind(kind)[group])
    : analysis.reported;
  const [xs, ys] = quantities.slice(0, 2).map((quantity) => [...thinValues(analysis.getPooledDraws(quantity), 1200)]);
  const toDisplayY = map.logY ? Math.log10 : Number;
  const truth = analysis.model?.observations?.truth;
  return {
    map,
    draws: { xs, ys: ys.map(toDisplayY) },
    truth: truth && [truth.mu, toDisplayY(truth.sigma2)],
    remarks: posterior ? formatModeRemarks(analysis, group) : [],
  };
}

/** μ's conditionals at equally likely values of σ², whose average approaches its marginal. */
export function computeConditionalMixture(
  analysis: Analysis,
  { group }: { group: number },
): { conditionals: Curve[]; average: Curve; marginal: Curve } {
  const posterior = analysis.model?.normal?.posteriors[group] as NormalPosterior;
  const span = computePlotSpan(posterior.mu.quantile);
  const size = 9;
  const parts = range(size)
    .map((index) => posterior.sigma2.quantile((index + 0.5) / size))
    .map((variance) => normal(posterior.conditionalMean(variance), posterior.conditionalSd(variance)));
  return {
    conditionals: parts.map(({ pdf }) => sampleCurve(pdf, span)),
    average: sampleCurve((x) => sum(parts.map(({ pdf }) => pdf(x))) / size, span),
    marginal: sampleCurve(posterior.mu.pdf, span),
  };
}

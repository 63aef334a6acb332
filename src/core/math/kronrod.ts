import { maxBy, sum } from "./arrays";

/** The non-negative nodes of the 21-point Kronrod rule, as [node, Kronrod weight, weight in the 10-point Gauss rule]. */
const HALF_RULE = [
  [0.9956571630258081, 0.011694638867371874, 0],
  [0.9739065285171717, 0.032558162307964725, 0.06667134430868814],
  [0.9301574913557082, 0.054755896574351995, 0],
  [0.8650633666889845, 0.07503967481091996, 0.1494513491505806],
  [0.7808177265864169, 0.0931254545836976, 0],
  [0.6794095682990244, 0.10938715880229764, 0.21908636251598204],
  [0.5627571346686047, 0.12349197626206584, 0],
  [0.4333953941292472, 0.13470921731147334, 0.26926671930999635],
  [0.2943928627014602, 0.14277593857706009, 0],
  [0.14887433898163122, 0.14773910490133849, 0.29552422471475287],
  [0, 0.1494455540029169, 0],
].map(([node, kronrodWeight, gaussWeight]) => ({ node, kronrodWeight, gaussWeight }));

/** Bounds the work where rounding noise in the integrand exceeds the tolerance. */
const MAX_BISECTIONS = 200;

interface Panel {
  from: number;
  to: number;
  value: number;
  error: number;
}

function evaluatePanel(f: (x: number) => number, from: number, to: number): Panel {
  const middle = (from + to) / 2;
  const halfWidth = (to - from) / 2;
  let kronrod = 0;
  let gauss = 0;
  for (const { node, kronrodWeight, gaussWeight } of HALF_RULE) {
    const height = node === 0 ? f(middle) : f(middle - halfWidth * node) + f(middle + halfWidth * node);
    kronrod += kronrodWeight * height;
    gauss += gaussWeight * height;
  }
  return { from, to, value: kronrod * halfWidth, error: Math.abs(kronrod - gauss) * halfWidth };
}

/**
 * Globally adaptive Gauss–Kronrod quadrature between ascending `knots`. The tolerance bounds the error of the Gauss
 * rule; that of the returned Kronrod value is about its 1.5th power where `f` is smooth.
 */
export function integrateKronrod(
  f: (x: number) => number,
  knots: readonly number[],
  tolerance: { relative: number; absolute: number },
): number {
  const panels = knots.slice(1).map((to, index) => evaluatePanel(f, knots[index], to));
  for (let bisections = 0; ; bisections++) {
    const total = sum(panels.map(({ value }) => value));
    const worst = maxBy(panels, ({ error }) => error);
    const converged = !(worst.error > tolerance.relative * Math.abs(total) + tolerance.absolute);
    if (converged || bisections === MAX_BISECTIONS) return total;
    const middle = (worst.from + worst.to) / 2;
    panels.splice(panels.indexOf(worst), 1, evaluatePanel(f, worst.from, middle), evaluatePanel(f, middle, worst.to));
  }
}

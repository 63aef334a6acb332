import type { Analysis } from "./analysis";
import { inverseGamma } from "../distributions/gamma";
import { normal } from "../distributions/normal";
import type { Distribution } from "../distributions/distribution";
import { getChainDraws } from "../draws/draws";
import { InputError } from "../errors";
import { getPriorFamily } from "../models/conjugate/priors/priors";
import { getInitialVariance } from "../models/conjugate/methods/gibbs";
import { formatExact, createIntervalFormatter, formatSignificant } from "../text/numbers";
import { requireNormalModel } from "./methods-comparison";

/** Half of a Gibbs iteration: one parameter drawn given the other. */
export interface GibbsStep {
  iteration: number;
  drawn: "mu" | "sigma2";
  value: number;
  /** The conditional in symbols, with its numbers filled in, and worked out. */
  formulas: [string, string, string];
  outcome: string;
}

export interface GibbsChain {
  start: number;
  mus: Float64Array;
  variances: Float64Array;
  /** Half-steps count from 0: the even ones draw μ. */
  getStep(half: number): { step: GibbsStep; conditional: Distribution };
}

export function requireGibbsSteps(analysis: Analysis): ReturnType<typeof requireNormalModel> {
  const model = requireNormalModel(analysis, "Gibbs step by step");
  if (model.normal.settings.method === "gibbs" && analysis.request.thin === 1) return model;
  throw new InputError(
    "The steps can be shown only for the Gibbs method without thinning. Choose that method, and a thinning of 1.",
  );
}

/** The real draws of one chain, with the conditionals that they came from. */
export function reconstructGibbsChain(analysis: Analysis, group: number, chain: number): GibbsChain {
  const {
    normal: { settings, posteriors },
    groups,
  } = requireGibbsSteps(analysis);
  const { start: variance, prior } = settings;
  const posterior = posteriors[group];
  const [mus, variances] = ["mu", "sigma2"].map((kind) =>
    getChainDraws(analysis.draws.chains[chain], analysis.listByKind(kind)[group]),
  );
  const start = getInitialVariance(posterior, { chain, variance });
  const { n, mean, sumSquaredDeviations: squares } = groups.statistics[group];
  const [low, high] = [0.45, 0.55].map(posterior.mu.quantile);
  const formatLocation = (value: number): string => String(Number(createIntervalFormatter([low, high])(value)));
  const formatMagnitude = (value: number): string => formatExact(Number(formatSignificant(value, 4)));
  const { mu0, kappa0, tau0, alpha, beta } = prior as unknown as Record<string, number>;
  const given = { "μ₀": mu0, "κ₀": kappa0, "τ₀": tau0, α: alpha, β: beta, n: Number(n.toFixed(1)) };

  function getStep(half: number): ReturnType<GibbsChain["getStep"]> {
    const row = half >> 1;
    const drawn = half % 2 ? "sigma2" : "mu";
    const before = row > 0 ? variances[row - 1] : start;
    const slots: Record<string, string | number> = {
      ...given,
      ȳ: formatLocation(mean),
      S: formatMagnitude(squares),
      μ: formatLocation(mus[row]),
      "σ²": formatMagnitude(before),
    };
    const template = getPriorFamily(prior).conditionals[drawn];
    const filled = template.replace(/\{(.+?)\}/g, (_, slot: string) => String(slots[slot]).replace(/^-.*/, "($&)"));
    const [centre, spread, scale] = [
      posterior.conditionalMean(before),
      posterior.conditionalSd(before),
      posterior.conditionalScale(mus[row]),
    ];
    const [symbol, value, worked, conditional] =
      drawn === "mu"
        ? ([
            "μ",
            mus[row],
            `N(${formatLocation(centre)}, ${formatMagnitude(spread ** 2)})`,
            normal(centre, spread),
          ] as const)
        : ([
            "σ²",
            variances[row],
            `IG(${formatMagnitude(posterior.conditionalShape)}, ${formatMagnitude(scale)})`,
            inverseGamma(posterior.conditionalShape, scale),
          ] as const);
    const head = drawn === "mu" ? "μ | σ², y ~" : "σ² | μ, y ~";
    const formulas: GibbsStep["formulas"] = [`${head} ${template.replace(/[{}]/g, "")}`, filled, worked];
    const outcome = `${symbol} = ${drawn === "mu" ? formatLocation(value) : formatMagnitude(value)}`;
    return { step: { iteration: row + 1, drawn, value, formulas, outcome }, conditional };
  }
  return { start, mus, variances, getStep };
}

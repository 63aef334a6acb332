import type { Family, Likelihood, ParameterPrior } from "../../../families/family";
import { computeLogT3, differentiateLogT3, getSigmaNames, LINK_PRIOR_SCALE } from "../../../families/priors";
import type { Design } from "../../../formula/design";
import { addScaled, computeDotProduct } from "../../../math/arrays";
import type { LogDensity } from "../../../samplers/log-density";
import { writeCovarianceParameters, writeRandomEffects } from "../standardize-random-term";
import { CoefficientTransform } from "./coefficient-transform";
import { writeFixedCoefficients } from "./fixed-basis";
import { LinearPredictor } from "./linear-predictor";
import type { PriorSettings } from "./prior-settings";
import { canExpandLikelihood, expandLikelihood } from "./taylor-likelihood";
import { TermCovariance } from "./term-covariance";

/** A larger dense block costs more than its correlations gain, since the coefficients are already decorrelated. */
const MAX_DENSE_COUNT = 48;
/** Stands in for a flat prior in the transform, whose matrix must be positive definite. */
const FLAT_PRECISION = 1e-6;

/**
 * The log posterior of a design under a family. A position holds the family's coordinates, each random term's, and then
 * the whitened coefficients in reverse order, which puts the fixed effects in the preconditioner's dense block.
 * A location-scale family works on the standardized response.
 */
export class RegressionDensity implements LogDensity {
  readonly dimension: number;
  readonly denseCount: number;
  readonly cost: number;
  readonly predictor: LinearPredictor;
  /** The number of coordinates before the coefficients. */
  readonly hyperparameterCount: number;
  readonly sigmaCount: number;
  private readonly settings: PriorSettings;
  /** The linear predictor at coefficients of zero, on the scale of the likelihood. */
  private readonly etaOffset: number;
  private readonly likelihood: Likelihood;
  private readonly prior: ParameterPrior;
  private readonly covariances: TermCovariance[] = [];
  private readonly transform: CoefficientTransform;
  /** 1 if the family's first coordinate is minus the intercept, as for cutpoints, and so not in a position. */
  private readonly tiedCount: number;
  private readonly coefficients: Float64Array;
  private readonly slopes: Float64Array;
  private readonly coefficientGradient: Float64Array;
  private readonly eta: Float64Array;
  private readonly etaGradient: Float64Array;
  private readonly familyPosition: Float64Array;
  private readonly familyGradient: Float64Array;
  private readonly parameters: Float64Array;
  private readonly parameterGradient: Float64Array;
  /** The mean log sigma at which the likelihood was expanded. */
  private referenceLogSigma = 0;
  private lambda = 1;
  /** The hyperparameters for which the transform was last updated. */
  private readonly transformKey: Float64Array;
  /** Set by `enableApproximation`. */
  approximate: LogDensity["approximate"];

  constructor(design: Design, family: Family, settings: PriorSettings) {
    const isLocationScale = family.link === "identity";
    this.tiedCount = +(family.link === "cumulative-logit");
    const predictor = (this.predictor = new LinearPredictor(design, this.tiedCount > 0));
    const { coefficientCount, slopeOffset, patternCount, basis } = predictor;
    const { center, unit } = (this.settings = basis.hasIntercept ? settings : { ...settings, center: 0 });
    const observations = isLocationScale
      ? { ...design, response: design.response.map((value) => (value - center) / unit) }
      : design;
    this.etaOffset = isLocationScale ? 0 : center;
    this.likelihood = family.createLikelihood(observations, predictor);
    this.prior = family.createPrior(observations);
    this.sigmaCount = isLocationScale ? getSigmaNames(design).length : 0;

    const parameterCount = this.prior.initialPosition.length;
    let offset = parameterCount - this.tiedCount;
    for (const term of predictor.terms) {
      const covariance = new TermCovariance(term, offset, isLocationScale ? 1 : LINK_PRIOR_SCALE);
      this.covariances.push(covariance);
      offset += covariance.parameterCount;
    }
    this.hyperparameterCount = offset;
    this.transformKey = new Float64Array(offset).fill(NaN);
    this.dimension = offset + coefficientCount;
    this.cost = predictor.estimatePassCost() + 150 * this.dimension;
    this.denseCount = Math.min(this.dimension - slopeOffset, MAX_DENSE_COUNT);
    this.transform = new CoefficientTransform(predictor, this.covariances, isLocationScale);
    [this.coefficients, this.coefficientGradient] = [0, 1].map(() => new Float64Array(coefficientCount));
    this.slopes = this.coefficients.subarray(slopeOffset, slopeOffset + basis.columns.length);
    [this.eta, this.etaGradient] = [0, 1].map(() => new Float64Array(patternCount));
    [this.familyPosition, this.familyGradient, this.parameters, this.parameterGradient] = [0, 1, 2, 3].map(
      () => new Float64Array(parameterCount),
    );
  }

  /** Expands the likelihood about the priors' centers, and returns that position. */
  initialize(): Float64Array {
    const position = new Float64Array(this.dimension);
    const { initialPosition } = this.prior;
    position.set([
      ...initialPosition.slice(this.tiedCount),
      ...this.covariances.flatMap((term) => term.getInitialPosition()),
    ]);
    this.coefficients.fill(0);
    if (this.tiedCount) this.coefficients[this.coefficients.length - 1] = -initialPosition[0];
    this.expandAtCoefficients(position);
    return position;
  }

  /** Expands the likelihood about `position`, which changes the coordinates, and converts `position` to the new ones. */
  expandAt(position: Float64Array): void {
    this.updateCoefficients(position);
    this.expandAtCoefficients(position);
  }

  evaluate(position: Float64Array, gradient?: Float64Array): number {
    const { coefficients, coefficientGradient, familyGradient, tiedCount } = this;
    let logDensity = this.updateCoefficients(position) + this.evaluateLikelihood(position, gradient !== undefined);
    if (gradient) this.predictor.multiplyTransposed(this.etaGradient, coefficientGradient);
    else coefficientGradient.fill(0);
    logDensity += this.prior.backpropagate(
      this.familyPosition,
      this.parameters,
      this.parameterGradient,
      familyGradient,
    );
    if (tiedCount) coefficientGradient[coefficients.length - 1] = -familyGradient[0];
    if (!this.settings.isFlat) logDensity += this.addFixedPrior();
    for (const covariance of this.covariances)
      logDensity += covariance.addEffectPrior(coefficients, coefficientGradient);
    if (!gradient) return logDensity;

    const lambdaGradient = this.transform.backpropagate(coefficients, coefficientGradient);
    for (let i = 0; i < coefficients.length; i++) gradient[this.dimension - 1 - i] = coefficientGradient[i];
    for (let i = tiedCount; i < familyGradient.length; i++) gradient[i - tiedCount] = familyGradient[i];
    for (let i = 0; i < this.sigmaCount; i++) gradient[i] -= (2 * this.lambda * lambdaGradient) / this.sigmaCount;
    for (const covariance of this.covariances) covariance.backpropagate(position, gradient);
    return logDensity;
  }

  /** Provides `approximate` from a Taylor polynomial about `position`, if the model has one that saves time. */
  enableApproximation(position: Float64Array, design: Design, family: Family): void {
    if (!canExpandLikelihood(this.predictor, family)) return;
    this.updateCoefficients(position);
    const value = this.evaluateLikelihood(position);
    this.predictor.multiplyTransposed(this.etaGradient, this.coefficientGradient);
    const center = {
      value,
      eta: this.eta,
      coefficients: this.coefficients.slice(),
      gradient: this.coefficientGradient.slice(),
    };
    const approximateLikelihood = expandLikelihood(this.predictor, design, family, center);
    this.approximate = (point) => {
      const logPrior = this.updateCoefficients(point) + this.addFixedPrior();
      const approximation = approximateLikelihood(this.coefficients);
      approximation.value += logPrior;
      return approximation;
    };
  }

  /** Writes the quantities of a stored draw, as `RegressionSampler` orders them, and returns their number. */
  writeDraw(position: Float64Array, row: Float64Array): number {
    const { coefficients, parameters } = this;
    const { basis } = this.predictor;
    const { center, unit } = this.settings;
    // A draw is usually the last position that was evaluated, and then needs no further factorization.
    if (!this.transform.isFactorized || this.transformKey.some((value, i) => value !== position[i]))
      this.updateTransform(position);
    this.applyTransform(position);
    this.updateParameters(position);
    const constant = writeFixedCoefficients(basis, this.slopes, center + unit * this.getIntercept(), unit, row);
    let offset = basis.constantCombination.length;
    for (let i = 0; i < parameters.length; i++) {
      row[offset++] = this.tiedCount ? parameters[i] - constant : parameters[i] * (i < this.sigmaCount ? unit : 1);
    }
    for (const { term, factor } of this.covariances)
      offset = writeCovarianceParameters(term.standardized, factor, unit, row, offset);
    for (const { term } of this.covariances)
      offset = writeRandomEffects(term.standardized, coefficients.subarray(term.offset), unit, row, offset);
    return offset;
  }

  private getIntercept(): number {
    return this.predictor.basis.hasIntercept && !this.tiedCount ? this.coefficients[this.coefficients.length - 1] : 0;
  }

  private getMeanLogSigma(position: Float64Array): number {
    let mean = 0;
    for (let i = 0; i < this.sigmaCount; i++) mean += position[i] / this.sigmaCount;
    return mean;
  }

  /** Returns the log prior of the random terms' coordinates plus the log Jacobian of the transform. */
  private updateTransform(position: Float64Array): number {
    let logDensity = 0;
    for (let i = 0; i < this.hyperparameterCount; i++) this.transformKey[i] = position[i];
    for (const covariance of this.covariances) logDensity += covariance.update(position);
    this.lambda = Math.exp(2 * (this.referenceLogSigma - this.getMeanLogSigma(position)));
    return logDensity + this.transform.update(this.lambda);
  }

  /** Sets `coefficients`, and returns the result of `updateTransform`. */
  private updateCoefficients(position: Float64Array): number {
    const logDensity = this.updateTransform(position);
    this.applyTransform(position);
    return logDensity;
  }

  private applyTransform(position: Float64Array): void {
    const { coefficients } = this;
    for (let i = 0; i < coefficients.length; i++) coefficients[i] = position[this.dimension - 1 - i];
    this.transform.apply(coefficients);
  }

  private updateParameters(position: Float64Array): void {
    const { familyPosition, tiedCount } = this;
    if (tiedCount) familyPosition[0] = -this.coefficients[this.coefficients.length - 1];
    for (let i = tiedCount; i < familyPosition.length; i++) familyPosition[i] = position[i - tiedCount];
    this.prior.constrain(familyPosition, this.parameters);
  }

  private evaluateLikelihood(position: Float64Array, needsGradient = true): number {
    this.updateParameters(position);
    this.predictor.multiply(this.coefficients, this.etaOffset + this.getIntercept(), this.eta);
    return this.likelihood(this.eta, this.parameters, this.etaGradient, this.parameterGradient, needsGradient);
  }

  /** The precision of the normal that has the same gradient as the slopes' multivariate t₃ prior. */
  private getSlopePrecision(): number {
    return (3 + this.slopes.length) / (3 * LINK_PRIOR_SCALE ** 2 + computeDotProduct(this.slopes, this.slopes));
  }

  /** Returns the log prior of the slopes and intercept, and adds its derivatives to `coefficientGradient`. */
  private addFixedPrior(): number {
    const { slopes, coefficientGradient } = this;
    const precision = this.getSlopePrecision();
    for (let k = 0; k < slopes.length; k++)
      coefficientGradient[this.predictor.slopeOffset + k] -= precision * slopes[k];
    const intercept = this.getIntercept() / LINK_PRIOR_SCALE;
    coefficientGradient[coefficientGradient.length - 1] += differentiateLogT3(intercept) / LINK_PRIOR_SCALE;
    return ((3 + slopes.length) / 2) * Math.log(precision) + computeLogT3(intercept);
  }

  private expandAtCoefficients(position: Float64Array): void {
    const { coefficients, eta, etaGradient, predictor } = this;
    this.referenceLogSigma = this.getMeanLogSigma(position);
    this.evaluateLikelihood(position);
    predictor.multiplyTransposed(etaGradient, this.coefficientGradient);
    // Each pattern's term depends on its own predictor alone, so one shift of all gives every second derivative.
    const step = 1e-4 * Math.exp(this.referenceLogSigma);
    const curvatures = new Float64Array(eta.length);
    this.likelihood(
      eta.map((value) => value + step),
      this.parameters,
      curvatures,
      this.parameterGradient,
      true,
    );
    addScaled(curvatures, etaGradient, -1);
    // The Student-t log density is convex in its tails.
    for (let i = 0; i < curvatures.length; i++) curvatures[i] = Math.abs(curvatures[i]) / step;

    const fixedPrecisions = Array.from(this.slopes, () => this.getSlopePrecision());
    if (predictor.basis.hasIntercept) fixedPrecisions.push(4 / (3 * LINK_PRIOR_SCALE ** 2 + this.getIntercept() ** 2));
    if (this.settings.isFlat) fixedPrecisions.fill(FLAT_PRECISION);
    this.transform.setExpansion(coefficients, this.coefficientGradient, curvatures, fixedPrecisions);
    this.updateTransform(position);
    position.set(this.transform.invert(coefficients).reverse(), this.hyperparameterCount);
  }
}

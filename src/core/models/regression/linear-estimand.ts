import { exponentiateDistribution } from "../../distributions/transformed";
import { type Estimand, evaluateSource } from "../estimand";
import { createLinearForm, type DrawLayout, evaluateLinearForm, type LinearForm } from "./draw-layout";
import { getLinearMarginal } from "./linear-model";
import type { RegressionData } from "./regression-data";

/** A model's data, and where its parameters are among the sampler's columns. */
export interface RegressionContext {
  data: RegressionData;
  layout: DrawLayout;
}

export type EstimandNames = Pick<Estimand, "name" | "kind" | "symbol" | "meaning" | "subject">;
export type EstimandValue = Pick<Estimand, "source" | "exact" | "moments">;

/** `indices` make the name "kind[a,b]"; empty ones are omitted. */
export function createEstimandNames(
  kind: string,
  indices: string[],
  meaning: string,
  subject: string = `the ${meaning}`,
): EstimandNames {
  const nonEmpty = indices.filter(Boolean);
  const name = nonEmpty.length > 0 ? `${kind}[${nonEmpty.join(",")}]` : kind;
  return { name, kind, symbol: name, meaning, subject };
}

/** A linear combination of the fixed coefficients, plus `extraForm`. */
export function createLinearValue(
  { data, layout }: RegressionContext,
  combination: Float64Array,
  extraForm: LinearForm = new Map(),
): EstimandValue {
  const form = new Map([...createLinearForm(layout, combination), ...extraForm]);
  const [[column, weight] = []] = form;
  return {
    source:
      form.size === 1 && weight === 1
        ? (column as number)
        : (getColumn, output) => void evaluateLinearForm(form, getColumn, output),
    exact: data.isExact && form.size > 0 ? getLinearMarginal(data, combination) : undefined,
  };
}

/** Applies `combine` to the draws of one or two values. */
export function mapValues(inputs: EstimandValue[], combine: (first: number, second: number) => number): EstimandValue {
  return {
    source(getColumn, output) {
      const [first, second = first] = inputs.map(({ source }) =>
        evaluateSource(source, getColumn, () => new Float64Array(output.length)),
      );
      for (let i = 0; i < output.length; i++) output[i] = combine(first[i], second[i]);
    },
  };
}

export function exponentiateValue(value: EstimandValue): EstimandValue {
  return { ...mapValues([value], Math.exp), exact: value.exact && exponentiateDistribution(value.exact) };
}

export function subtractRows(first: Float64Array, second: Float64Array): Float64Array {
  return first.map((value, index) => value - second[index]);
}

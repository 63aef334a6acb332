import type { VNode } from "preact";
import { ELICITATION_LEVEL, elicitSigmaPrior, roundToDigits } from "../../../src/core/models/conjugate/priors/elicit";
import { getPriorFamily } from "../../../src/core/models/conjugate/priors/priors";
import { computeSampleSd, type Statistics } from "../../../src/core/data/statistics";
import type { Prior } from "../../../src/core/spec/request";
import { parseTypedNumber } from "../../../src/core/spec/typed-number";
import { formatPercent, formatSignificant, formatToDecimalExponent } from "../../../src/core/text/numbers";
import type { Patch } from "../../state/request";
import { PatchNumberField, PatchTextField } from "../controls/request-fields";
import { Slider } from "../controls/slider";

type ProperPrior = Extract<Prior, { alpha: number }>;

/** Maps a slider's position, from 0 to 1, to a hyperparameter and back. */
interface SliderScale {
  toValue(fraction: number): number;
  toFraction(value: number): number;
}

function createLogScale(center: number, decadeCount: number): SliderScale {
  return {
    toValue: (fraction) => roundToDigits(center * 10 ** (decadeCount * (2 * fraction - 1)), 3),
    toFraction: (value) => 0.5 + Math.log10(value / center) / (2 * decadeCount),
  };
}

function listHyperparameters(data: Statistics): { name: string; label: string; scale: SliderScale }[] {
  const spread = computeSampleSd(data) || Math.abs(data.mean) || 1;
  const decimalExponent = Math.floor(Math.log10(spread / 50));
  const locationScale: SliderScale = {
    toValue: (fraction) => Number(formatToDecimalExponent(data.mean + 12 * spread * (fraction - 0.5), decimalExponent)),
    toFraction: (value) => 0.5 + (value - data.mean) / (12 * spread),
  };
  return [
    { name: "mu0", label: "μ₀, the centre", scale: locationScale },
    { name: "kappa0", label: "κ₀, its worth in values", scale: createLogScale(1, 3) },
    { name: "tau0", label: "τ₀, its sd", scale: createLogScale(spread, 2.5) },
    { name: "alpha", label: "α, the shape", scale: createLogScale(2, 2.3) },
    { name: "beta", label: "β, the scale", scale: createLogScale(2 * spread * spread, 3) },
  ];
}

/** Sets α and β from a range for σ. One box holds both bounds, because neither is valid alone. */
function SigmaRangeField({ prior }: { prior: ProperPrior }): VNode {
  const sigma = getPriorFamily(prior).marginals?.(prior).sigma;
  const bounds = [-1, 1].map((sign) => roundToDigits(sigma?.quantile((1 + sign * ELICITATION_LEVEL) / 2) ?? NaN, 3));

  function createPatch(text: string = ""): Patch {
    const parts = text.split(/\s*(?:and|to|;|–)\s*|,?\s+/).map((part) => parseTypedNumber(part));
    const [low, high] = parts.length === 2 ? parts : [NaN, NaN];
    return { prior: { ...prior, ...elicitSigmaPrior(low, high) } };
  }

  return (
    <PatchTextField
      label={`σ is probably (${formatPercent(ELICITATION_LEVEL)}) between`}
      placeholder="2 and 5"
      value={bounds.join(" and ")}
      createPatch={createPatch}
    />
  );
}

interface PriorFormProps {
  prior: ProperPrior;
  /** Sets the sliders' ranges. */
  data: Statistics;
  onDrag(prior: Prior): void;
  onRelease(): void;
}

export function PriorForm({ prior, data, onDrag, onRelease }: PriorFormProps): VNode {
  const hyperparameters = listHyperparameters(data).filter(({ name }) => name in prior);
  return (
    <>
      <div class="hyperparameters">
        {hyperparameters.map(({ name, label, scale }) => {
          const value = prior[name as "alpha"];
          return (
            <div key={name} class="hyperparameter">
              <PatchNumberField
                label={label}
                value={value}
                createPatch={(typed) => ({ prior: { ...prior, [name]: typed } })}
              />
              <Slider
                label={label}
                fraction={scale.toFraction(value)}
                onInput={(fraction) => onDrag({ ...prior, [name]: scale.toValue(fraction) })}
                onRelease={onRelease}
              />
            </div>
          );
        })}
      </div>
      <div class="form">
        <SigmaRangeField prior={prior} />
      </div>
      <p class="note">
        The same prior on σ² is a scaled inverse χ² with ν = {formatSignificant(2 * prior.alpha)} and s² ={" "}
        {formatSignificant(prior.beta / prior.alpha)}. Both α and β move its centre and its spread, so choose them by
        the curve.
      </p>
    </>
  );
}

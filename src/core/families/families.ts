import { bernoulliFamily, binomialFamily } from "./binomial";
import type { Family, FamilyId } from "./family";
import { lognormalFamily } from "./lognormal";
import { negativeBinomialFamily } from "./negative-binomial";
import { normalFamily } from "./normal";
import { ordinalFamily } from "./ordinal";
import { poissonFamily } from "./poisson";
import { studentFamily } from "./student";

export const FAMILIES: Record<FamilyId, Family> = {
  normal: normalFamily,
  lognormal: lognormalFamily,
  student: studentFamily,
  bernoulli: bernoulliFamily,
  binomial: binomialFamily,
  poisson: poissonFamily,
  negbinomial: negativeBinomialFamily,
  ordinal: ordinalFamily,
};

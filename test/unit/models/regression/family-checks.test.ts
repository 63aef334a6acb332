import { describe, expect, it } from "vitest";
import { FAMILIES } from "../../../../src/core/families/families";
import { DEFAULT_OBSERVATION } from "../../../../src/core/families/family";
import { range } from "../../../../src/core/math/arrays";
import { createRandomStream, type Random } from "../../../../src/core/math/random";
import { formatCsv } from "../../../support/analyses";
import { runFormula } from "../../../support/regression";

const CUTPOINTS = [-1.5, -0.5, 0.5, 1.5];

function drawResponse(familyId, eta: number, parameters: number[], { uniform }: Random, trials = 1) {
  return FAMILIES[familyId].getDistribution({ ...DEFAULT_OBSERVATION, trials }, eta, parameters).quantile(uniform());
}

const censorAbove = (value: number, limit: number) => (value > limit ? `>${limit}` : value);

/** Fits a table whose rows have a normal x, a group g, a unit and 12 trials, and returns its `poor-fit` finding. */
async function checkModel({ formula = "y ~ x + g", rowCount = 400, seed = 1, ...request }, drawRow) {
  const random = createRandomStream(seed, 0);
  const unitEffects = range(rowCount).map(() => random.normal());
  const rows = range(rowCount).map((row) => ({ x: random.normal(), group: row % 2, effect: unitEffects[row >> 2] }));
  const csv = formatCsv({
    y: rows.map((row) => drawRow(row, random)),
    x: rows.map(({ x }) => x),
    g: rows.map(({ group }) => "ab"[group]),
    unit: rows.map((_, row) => `u${row >> 2}`),
    n: rows.map(() => 12),
  });
  const analysis = await runFormula(csv, formula, { chains: 1, burnIn: 0, draws: 100, ...request });
  return analysis.model
    .check(analysis.getDraws, analysis.getSampledColumn)
    .find((finding) => finding?.code === "poor-fit");
}

describe("poor-fit", () => {
  it.each([
    [
      "overdispersed counts",
      { model: "poisson" },
      ({ x }, r) => drawResponse("negbinomial", 1 + x / 2, [2], r),
      /overdispersed/,
      { model: "negbinomial" },
    ],
    [
      "underdispersed counts",
      { model: "poisson" },
      (_, r) => drawResponse("binomial", 1, [], r, 12),
      /underdispersed/,
      undefined,
    ],
    [
      "overdispersed proportions",
      { trials: "n" },
      ({ effect }, r) => drawResponse("binomial", effect, [], r, 12),
      /overdispersed.*random intercept/,
      undefined,
    ],
    [
      "excess zeros",
      { model: "negbinomial" },
      (_, r) => (r.uniform() < 0.25 ? 0 : drawResponse("poisson", 3, [], r)),
      /too many zeros: 2\d% of/,
      undefined,
    ],
    [
      "a curved logit",
      {},
      ({ x }, r) => drawResponse("bernoulli", x * x - 1, [], r),
      /proportions depart.*along x/,
      { formula: "y ~ x + g + I(x^2)" },
    ],
    [
      "a curved log rate",
      { model: "poisson" },
      ({ x }, r) => drawResponse("poisson", 2 - (x * x) / 2, [], r),
      /along x/,
      { formula: "y ~ x + g + I(x^2)" },
    ],
    [
      "polarized ratings",
      { model: "ordinal" },
      ({ group }, r) =>
        drawResponse(
          "ordinal",
          0,
          CUTPOINTS.map((c) => c * (group ? 0.5 : 2)),
          r,
        ),
      /widest in b.*odds ratio/,
      undefined,
    ],
    [
      "skewed censored times",
      {},
      (_, r) => censorAbove(Math.exp(r.normal()), 12),
      /skewed to the right/,
      { model: "lognormal" },
    ],
    [
      "unequal scales",
      { model: "student" },
      ({ group }, r) => drawResponse("student", 0, [1 + 3 * group, 5], r),
      /widest in b/,
      { sigmaBy: "g" },
    ],
  ])("finds %s", async (_name, request, drawRow, message, change) => {
    const finding = await checkModel(request, drawRow);
    expect(finding?.message).toMatch(message);
    expect(finding.remedy?.change).toEqual(change);
  });

  const CLEAN_CASES = [
    [{}, ({ x }, r) => drawResponse("bernoulli", x - 1, [], r)],
    [{ trials: "n" }, ({ x }, r) => drawResponse("binomial", x - 2, [], r, 12)],
    [{ model: "poisson" }, ({ x }, r) => drawResponse("poisson", 2 * x, [], r)],
    [{ model: "negbinomial" }, ({ x }, r) => drawResponse("negbinomial", 1 + x, [0.7], r)],
    [{ model: "ordinal" }, ({ x, group }, r) => drawResponse("ordinal", x + group, CUTPOINTS, r)],
    [{ model: "student" }, ({ x }, r) => drawResponse("student", x, [1, 3], r)],
    [{ model: "normal" }, ({ x }, r) => censorAbove(x + r.normal(), 0.5)],
    [
      { model: "poisson", formula: "y ~ x + (1 | unit)" },
      ({ x, effect }, r) => drawResponse("poisson", x + effect, [], r),
    ],
  ] as const;

  it("raises at most one false alarm in 160 data sets that follow their model", async () => {
    const messages = [];
    for (const [index, [request, drawRow]] of CLEAN_CASES.entries()) {
      for (const trial of range(20)) {
        const finding = await checkModel(
          { ...request, rowCount: [20, 40, 80, 160][trial % 4], seed: 1000 * index + trial + 1 },
          drawRow,
        );
        if (finding) messages.push(`${index} ${trial} ${finding.message}`);
      }
    }
    expect(messages.length, messages.join("\n")).toBeLessThanOrEqual(1);
  });
});

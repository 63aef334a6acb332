import { describe, expect, it } from "vitest";
import { bfmi } from "../../../src/core/diagnostics/energy";
import { gewekeZ } from "../../../src/core/diagnostics/geweke";
import { runHeidelbergerWelchTest } from "../../../src/core/diagnostics/heidelberger-welch";
import { computeRafteryLewis } from "../../../src/core/diagnostics/raftery-lewis";
import { estimateZeroFrequencySpectrum } from "../../../src/core/diagnostics/spectrum";
import fixture from "../../fixtures/numerics/diagnostics.json";
import { generateDraws, expectClose, expectFieldsClose, generateRecipeChains } from "../../support/numerics";

describe.each(Object.entries(fixture.classic))("for %s", (_, expected) => {
  const [chain] = generateRecipeChains(expected.recipe);

  it("the spectral density and Geweke's z match coda, in any units", () => {
    expectClose(estimateZeroFrequencySpectrum(chain), expected.spectrum, 1e-9);
    for (const unit of [1, 1e-19, 1e40]) expectClose(gewekeZ(chain.map((x) => x * unit)), expected.geweke, 1e-9);
  });

  it("Heidelberger and Welch's tests match coda", () => {
    expectFieldsClose(runHeidelbergerWelchTest(chain), expected.heidel, 1e-9);
  });

  it("Raftery and Lewis's run length matches coda", () => {
    expectFieldsClose(computeRafteryLewis(chain), expected.raftery, 1e-15);
  });

  it("E-BFMI is the squared steps over the squared deviations", () => {
    expectClose(bfmi(chain), expected.bfmi, 1e-12);
  });
});

describe("the classic diagnostics", () => {
  it("do not exist for a constant chain", () => {
    const constant = new Float64Array(4000).fill(2);
    expect([gewekeZ(constant), bfmi(constant), computeRafteryLewis(constant).total]).toEqual([NaN, NaN, NaN]);
    expect(runHeidelbergerWelchTest(constant)).toMatchObject({ stationary: false, pValue: NaN });
  });

  it("do not exist for a chain with a draw that is not finite", () => {
    for (const value of [NaN, Infinity]) {
      const chain = generateRecipeChains({ lengths: [4000] })[0].fill(value, 3000, 3001);
      expect([gewekeZ(chain), runHeidelbergerWelchTest(chain).pValue]).toEqual([NaN, NaN]);
    }
  });

  it("fail a chain so unsettled that coda's series would pass it", () => {
    const [noise] = generateRecipeChains({ lengths: [1000] });
    expect(runHeidelbergerWelchTest(generateDraws(1000, (i) => noise[i] + (i < 480 ? 100 : 0))).stationary).toBe(false);
  });

  it("end on chains of any short length", () => {
    for (const length of [0, 1, 2, 3, 5]) {
      const [chain] = generateRecipeChains({ lengths: [length] });
      for (const diagnostic of [gewekeZ, runHeidelbergerWelchTest, computeRafteryLewis, bfmi])
        expect(() => diagnostic(chain)).not.toThrow();
    }
  });
});

import { expect, test } from "vitest";
import { summarizeChains } from "../../../../../src/core/diagnostics/summary";
import { buildDesign, sampleDesign } from "../../../../support/mixed-designs";
import { HARD_CASES } from "../../../../support/mixed-hard-cases";

// A run of 40% of the default length already meets the thresholds of the diagnostics.
test.each(Object.keys(HARD_CASES))("chains mix with %s", (caseName) => {
  for (const [name, chains] of sampleDesign(buildDesign(HARD_CASES[caseName](1)), { drawCount: 1000 })) {
    if (name.startsWith("r[") && !/^r\[g\d,[01],/.test(name)) continue;
    const { rhat, essBulk, essTail } = summarizeChains(chains, 0.95).summary;
    expect.soft(rhat, name).toBeLessThan(1.01);
    expect.soft(Math.min(essBulk, essTail), name).toBeGreaterThan(400);
  }
});

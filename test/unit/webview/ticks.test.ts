import fc from "fast-check";
import { expect, test } from "vitest";
import { getAxisOrigin, createTicks, formatOffsetTitle } from "../../../webview/charts/base/ticks";

test("an axis at any scale has two or more distinct labels, each of which reads as its value", () => {
  const spans = fc.tuple(
    fc.integer({ min: -60, max: 60 }),
    fc.integer({ min: -999, max: 999 }),
    fc.integer({ min: 1, max: 999 }),
  );
  fc.assert(
    fc.property(spans, fc.integer({ min: 80, max: 900 }), ([power, start, width], pixels) => {
      const span = [start * 10 ** power, (start + width) * 10 ** power];
      const ticks = createTicks({ span }, span, pixels, true);
      expect(new Set(ticks.map(({ label }) => label)).size).toBe(ticks.length);
      expect(ticks.length).toBeGreaterThan(1);
      for (const { value, label } of ticks)
        expect(Math.abs(Number(label) - value)).toBeLessThan(1e-9 * width * 10 ** power);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("an axis far from 0 counts from a round value, and its title says so", () => {
  expect(formatOffsetTitle(getAxisOrigin({ span: [1e9 - 0.01, 1e9 + 0.02] }), "mu")).toBe("mu − 1e9");
  expect(getAxisOrigin({ span: [5.3, 5.6] })).toBe(0);
});

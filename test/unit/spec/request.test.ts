import { describe, expect, it } from "vitest";
import { createSpec, parseRequest, parseRequestFields, removeUnusedFields } from "../../../src/core/spec/parse-request";
import { applyRequestChange } from "../../../src/core/spec/request-change";

const GROUPS = { file: "t.csv", columns: ["y"], by: ["g"] };
const SUMMARY = { summaries: [{ n: 5, mean: 1, sd: 1 }] };
const DENSITY = { logDensity: "-a^2 - b^2", params: ["a", "b"].map((name) => ({ name, low: -5, high: 5 })) };

describe("a field that would change nothing", () => {
  it.each([
    [SUMMARY, { separator: "comma" }, /separator says how a file is read/],
    [SUMMARY, { by: ["g"] }, /by needs a table/],
    [SUMMARY, { model: "student" }, /student needs the values themselves/],
    [SUMMARY, { allowDependence: true }, /needs the rows themselves/],
    [SUMMARY, { relevantRatio: 2 }, /not grouped/],
    [SUMMARY, { priorOdds: 2 }, /priorOdds needs bayesFactor/],
    [{ ...GROUPS, method: "grid" }, { start: 1 }, /Gibbs/],
    [{ ...GROUPS, model: "poisson" }, { prior: { kind: "flat" } }, /normal and log-normal/],
    [{ ...GROUPS, model: "student" }, { bayesFactor: true }, /for the normal model/],
    [{ ...GROUPS, model: "lognormal" }, { threshold: 1 }, /compared by their ratio/],
    [DENSITY, { file: "t.csv" }, /without sum/],
    [DENSITY, { model: "normal" }, /does not go with logDensity/],
    [{ chainFiles: ["d.csv"] }, { where: "x > 1" }, /does not go with chainFiles/],
  ])("is refused, and can be removed: %j with %j", (base, unused, message) => {
    expect(() => parseRequest({ ...base, ...unused })).toThrow(message);
    expect(removeUnusedFields(parseRequestFields({ ...base, ...unused }))).toEqual(parseRequest(base));
  });
});

describe("a change to a request", () => {
  const request = parseRequest({ ...GROUPS, baseline: "b", threshold: 1, relevant: 2, method: "grid" });

  it("keeps the baseline for another column, but no distance in the old units", () => {
    expect(applyRequestChange(request, { columns: ["z"] })).toEqual(
      parseRequest({ ...GROUPS, columns: ["z"], baseline: "b", method: "grid" }),
    );
  });

  it("drops the baseline for other groups", () => {
    expect(applyRequestChange(request, { by: ["h"] }).baseline).toBeUndefined();
  });

  it("leaves the model's spec alone for another baseline", () => {
    const spec = createSpec(applyRequestChange(request, { baseline: "c" }));
    expect([spec.model, spec.summary.comparison.baseline]).toEqual([createSpec(request).model, "c"]);
  });

  it("drops what another model cannot use, but refuses it if the change itself asks for it", () => {
    expect(applyRequestChange(request, { model: "student" }).method).toBeUndefined();
    expect(() => applyRequestChange(request, { model: "student", method: "direct" })).toThrow(/normal and log-normal/);
  });
});

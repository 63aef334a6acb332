import { describe, expect, it } from "vitest";
import { beta } from "../../../src/core/distributions/beta";
import { studentT } from "../../../src/core/distributions/student-t";
import { computeGammaTails, computeLogHalfStepRatio, normalCdf, normalQuantile } from "../../../src/core/math/special";
import fixture from "../../fixtures/numerics/special.json";
import { expectClose } from "../../support/numerics";

describe("the incomplete gamma function", () => {
  it("matches both of R's tails from shape 0.001 to 1e9", () => {
    for (const [a, x, lower, upper] of fixture.gamma) {
      const what = `at ${a}, ${x}`;
      expectClose(computeGammaTails(a, x)[0], lower, 1e-10, { what: `P ${what}` });
      expectClose(computeGammaTails(a, x)[1], upper, 1e-10, { what: `Q ${what}` });
    }
  });

  it("is 0 and 1 at the ends of its range", () => {
    expect([-1, 0, Infinity].map((x) => computeGammaTails(3, x)[0])).toEqual([0, 0, 1]);
    expect([1, 1e300].map((x) => computeGammaTails(1e9, x)[0])).toEqual([0, 1]);
  });
});

describe("the incomplete beta function", () => {
  it("matches R for up to ten billion observations", () => {
    for (const [a, b, x, lower] of fixture.beta)
      expectClose(beta(a, b).cdf(x), lower, 1e-9, { what: `${a}, ${b}, ${x}` });
  });

  it("gives R's Student-t tails at any degrees of freedom", () => {
    for (const [degrees, t, lower, density] of fixture.student) {
      expectClose(studentT(degrees, 0, 1).cdf(t), lower, 1e-9, { what: `cdf at ${degrees}, ${t}` });
      expectClose(studentT(degrees, 0, 1).pdf(t), density, 1e-12, { what: `pdf at ${degrees}, ${t}` });
    }
  });
});

describe("the normal distribution", () => {
  it("has R's quantiles to full precision, and a cdf that undoes them", () => {
    for (const [p, z] of fixture.normal) {
      expectClose(normalQuantile(p), z, 1e-14);
      expectClose(normalCdf(z), p, 1e-12);
    }
  });
});

describe("logHalfStepRatio", () => {
  it("obeys Γ(x + 1) = x·Γ(x) on both sides of its change of method", () => {
    for (const x of [0.3, 7, 29.7, 30, 1e3, 1e12]) {
      expectClose(computeLogHalfStepRatio(x) + computeLogHalfStepRatio(x + 0.5), -Math.log1p(0.5 / x) / 2, 1e-11);
    }
  });
});

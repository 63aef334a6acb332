import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../../src/core/errors";
import { formatTermLabel, parseFormula } from "../../../src/core/formula/formula";
import { formatRoleFormula, inferColumnRoles } from "../../../src/core/formula/roles";
import { SEEDED } from "../../support/numerics";
import { captureInputError } from "../../support/tables";

function describeRandomTerms(source) {
  const formula = parseFormula(source);
  return formula.randomTerms.map(({ hasIntercept, terms, isCorrelated, group }) => {
    const effects = [Number(hasIntercept), ...terms.map((term) => formatTermLabel(formula, term))].join("+");
    return `${effects}${isCorrelated ? "|" : "||"}${formatTermLabel(formula, group)}`;
  });
}

test.each([
  ["y ~ (1 | g)", ["1|g"]],
  ["y ~ x + (x | g)", ["1+x|g"]],
  ["y ~ (0 + x | g) + (1 | h)", ["0+x|g", "1|h"]],
  ["y ~ (1 + x * z || g)", ["1+x+z+x:z||g"]],
  ["y ~ (1 | a/b/c)", ["1|a", "1|a:b", "1|a:b:c"]],
  ["y ~ b + (1 | a:b)", ["1|a:b"]],
])("%s has the random terms of lme4", (source, expected) => {
  expect(describeRandomTerms(source)).toEqual(expected);
});

test("names may be quoted, accented or copied from a PDF", () => {
  const { variables, hasIntercept } = parseFormula("`body weight` ∼ größe + log( `a b` ) + I(x ^ 2) − 1");
  expect(variables.map(({ label }) => label)).toEqual(["body weight", "größe", "log(a b)", "I(x^2)"]);
  expect(hasIntercept).toBe(false);
});

test.each([
  ["", 1, /start with the response/],
  ["y = x", 3, /write ~/],
  ["body weight ~ x", 6, /backticks/],
  ["y ~", 4, /term is missing/],
  ["y ~ x +", 8, /term is missing/],
  ["y ~ x z", 7, /operator is missing/],
  ["y ~ x, z", 6, /join terms with \+/],
  ["y ~ x^2", 6, /I\(x\^2\)/],
  ["y ~ 2 * x", 5, /only 0 and 1/],
  ["y ~ x + 1 | g", 11, /own brackets/],
  ["y ~ x + (1 | g", 9, /not closed/],
  ["y ~ x * (1 | g)", 12, /only be added/],
  ["y ~ (1 | a + b)", 12, /crossed groupings/],
  ["y ~ (0 | g)", 8, /no intercept and no slope/],
  ["y ~ x + y", 9, /response cannot/],
  ["y ~ 0", 5, /no intercept and no fixed term/],
  ["y ~ .", 5, /Name each column/],
  ["y ~ poly(x, 2)", 5, /x \+ I\(x\^2\)/],
  ["y ~ a + I(x + foo(z))", 15, /no function foo/],
  ["y ~ process.exit(0)", 5, /no function process.exit/],
  ["y ~ log(2)", 5, /uses no column/],
  ["y ~ a*b*c*d*e*f*g*h*i*j", 20, /limit on coefficients/],
])("%j is refused at position %i", async (source, position, problem) => {
  const { message } = await captureInputError(() => parseFormula(source));
  expect(message).toMatch(problem);
  expect(message).toContain(`position ${position}:`);
  expect(message.split("\n").at(-1)).toBe(`  ${" ".repeat(position - 1)}^`);
});

test("any text is parsed or refused with an InputError", () => {
  const pieces = fc.constantFrom(..."ab01+-*/:^|()`~ ,", "||", "I(", "log(", "factor(");
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 12 }), (parts) => {
      try {
        parseFormula(`y ~ ${parts.join("")}`);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    }),
    { ...SEEDED, numRuns: 3000 },
  );
});

describe("column roles", () => {
  test.each([
    "y ~ 1",
    "Hwt ~ Sex + Bwt",
    "`body weight` ~ factor(dose) * log(x) + z",
    "y ~ g * (x + z) + w",
    "y ~ a * b * c",
    "Reaction ~ Days + (1 + Days | Subject)",
    "y ~ 1 + (1 | a) + (1 | a:b) + (1 | item)",
  ])("%s is unchanged by a round trip", (source) => {
    expect(formatRoleFormula(inferColumnRoles(parseFormula(source)))).toBe(source);
  });

  test("the factors of `by` are the compared ones", () => {
    expect(inferColumnRoles(parseFormula("y ~ x + factor(g) + x:factor(g) + (1 | a/b)"), ["g"])).toEqual({
      response: "y",
      compare: ["factor(g)"],
      adjustFor: [{ variable: "x", hasInteraction: true }],
      belongTo: [
        { variable: "a", hasSlope: false },
        { variable: "b", nestedIn: "a", hasSlope: false },
      ],
    });
  });

  test.each(["y ~ 0 + g", "y ~ g + a * b", "y ~ a:b", "y ~ x + (1 + x || s)", "y ~ g + x + (1 + x | s)"])(
    "%s has no roles",
    (source) => expect(inferColumnRoles(parseFormula(source))).toBeUndefined(),
  );

  test("roles are recovered from their formula", () => {
    const ticks = fc.array(fc.boolean(), { maxLength: 3 });
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 2 }), ticks, ticks, (compareCount, interactions, slopes) => {
        const roles = {
          response: "y",
          compare: ["g", "h"].slice(0, compareCount),
          adjustFor: interactions
            .sort()
            .reverse()
            .map((hasInteraction, i) => ({ variable: `x${i}`, hasInteraction })),
          belongTo: slopes.map((hasSlope, i) => ({ variable: `s${i}`, hasSlope })),
        };
        expect(inferColumnRoles(parseFormula(formatRoleFormula(roles)), roles.compare)).toEqual(roles);
      }),
      SEEDED,
    );
  });
});

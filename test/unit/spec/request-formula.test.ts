import { describe, expect, test } from "vitest";
import { addRoleVariable, removeRoleVariables } from "../../../src/core/formula/edit-roles";
import { parseFormula } from "../../../src/core/formula/formula";
import { formatRoleFormula } from "../../../src/core/formula/roles";
import { parseRequest } from "../../../src/core/spec/parse-request";
import { applyRequestChange } from "../../../src/core/spec/request-change";
import {
  createColumnsChange,
  createFormulaChange,
  getRequestFormula,
  inferRequestRoles,
  retainComparedFactors,
} from "../../../src/core/spec/request-formula";

const COLUMNS = Object.entries({ y: true, before: true, dose: true, "body weight": true, arm: false, site: false }).map(
  ([name, numeric]) => ({ reference: name, title: name, numeric }),
);

const createRequest = (fields) => parseRequest({ file: "t.csv", ...fields });

function typeFormula(request, source) {
  const [previous, next] = [getRequestFormula(request, COLUMNS), source].map((text) => parseFormula(text));
  const by = retainComparedFactors(request, next, COLUMNS);
  return applyRequestChange(request, createFormulaChange(request, previous, next, by));
}

describe("an analysis of columns", () => {
  test.each([
    [{ columns: ["y"], threshold: 3 }, "y ~ 1"],
    [{ columns: ["body weight"], by: ["dose"], baseline: "2", relevant: 1 }, "`body weight` ~ factor(dose)"],
    [{ columns: ["y"], by: ["arm", "site"], baseline: "b:north", allPairs: true }, "y ~ arm * site"],
    [{ columns: ["y"], minus: "before", by: ["arm"], where: "dose > 1" }, "I(y - before) ~ arm"],
    [{ columns: ["site"], success: "north", by: ["arm"], weights: "dose" }, "site ~ arm"],
    [{ columns: ["y"], by: ["arm"], model: "lognormal", relevantRatio: 1.1 }, "y ~ arm"],
  ])("%j grows into %s, and returns unchanged", (fields, expectedFormula) => {
    const request = createRequest(fields);
    expect(getRequestFormula(request, COLUMNS)).toBe(expectedFormula);
    const grown = typeFormula(request, `${expectedFormula} + (1 | unit)`);
    expect(grown.baseline).toBe(request.baseline);
    const restored = applyRequestChange(grown, createColumnsChange(grown, parseFormula(grown.formula), COLUMNS));
    expect(restored).toEqual(request);
  });
});

describe("a typed formula", () => {
  const settings = { baseline: "b", threshold: 2, predict: [{ dose: 1 }] };
  const request = createRequest({ formula: "y ~ arm + dose", rightCensored: "before > 0", ...settings });

  test("keeps every setting when a term is added", () => {
    expect(typeFormula(request, "y ~ arm * dose + site")).toEqual({ ...request, formula: "y ~ arm * dose + site" });
  });

  test.each([
    ["y ~ arm", ["predict"]],
    ["y ~ dose + arm", ["baseline", "threshold"]],
    ["log(y) ~ arm + dose", ["threshold"]],
    ["before ~ arm + dose", ["rightCensored", "threshold"]],
  ])("%s removes %j", (formula, expectedFields) => {
    const changed = typeFormula(request, formula);
    expect(
      Object.keys(request)
        .filter((field) => !(field in changed))
        .sort(),
    ).toEqual(expectedFields);
  });
});

test("removing a role removes the interactions, slopes and nesting that depend on it", () => {
  const roles = inferRequestRoles(parseFormula("y ~ dose * arm + (1 + dose | site) + (1 | site:unit)"));
  expect(formatRoleFormula(removeRoleVariables(roles, ["site"]))).toBe("y ~ dose * arm + (1 | unit)");
  const replaced = addRoleVariable(removeRoleVariables(roles, ["dose"]), "compare", "before");
  expect(formatRoleFormula(replaced)).toBe("y ~ before + arm + (1 | site) + (1 | site:unit)");
});

import { expect, test } from "vitest";
import { range } from "../../../../src/core/math/arrays";
import { formatCsv } from "../../../support/analyses";
import { runFormula } from "../../../support/regression";
import { captureInputError } from "../../../support/tables";

const rows = range(8);
const CSV = formatCsv({
  y: [1.2, 2.3, 2.9, 4.4, 4.9, 6.6, 6.8, 8.5],
  x: [0, 1, 2, 3, 5, 4, 7, 6],
  z: [3, 1, 4, 1, 5, 9, 2, 6],
  total: [0.3, 0.2, 0.6, 0.4, 1, 1.3, 0.9, 1.2],
  fixed: rows.map(() => 0.1),
  time: rows.map((row) => 1e9 + row),
  g: [..."aaaabbbb"],
  h: [..."uuvvuuuu"],
  k: [..."pqpqpqpq"],
  cage: [..."ccddeeff"],
  site: rows.map(() => "north"),
  id: rows.map((row) => `s${row}`),
});

test.each([
  ["y ~ x + z + total", {}, /term total is collinear with x and z.*Drop the term total/],
  ["y ~ x + fixed", {}, /fixed has the same value in every row.*Drop the term fixed/],
  ["y ~ g + cage", {}, /cage is collinear with g.*\(1 \| cage\)/],
  ["y ~ time * k", {}, /time is so far from 0.*Write I\(time - 1000000000\)/],
  ["y ~ g * h", {}, /No row has g = b and h = v.*Drop the term g:h/],
  ["y ~ g:k", {}, /g \* k, or 0 \+ g:k/],
  ["y ~ x + site", {}, /site has only one level, "north".*Drop the term site/],
  ["y ~ x + id", {}, /id has a different level in each of the 8 rows.*Drop the term id/],
  ["y ~ cage * x", {}, /8 coefficients, which takes at least 9 rows.*Drop terms, such as cage/],
  ["y ~ x + (1 | id)", {}, /id has only one row for each of its 8 levels.*Drop its random term/],
  ["y ~ x + (1 | site)", {}, /grouping site has only one level/],
  ["y ~ g + (1 | g)", {}, /g is both a fixed factor and the grouping/],
  ["y ~ x + (1 | cage) + (x | cage)", {}, /each cage its own Intercept/],
  ["y ~ x + (1 + fixed | cage)", {}, /slope fixed of cage has the same value/],
  ["fixed ~ x", {}, /"fixed" has the same value in every row/],
  ["total ~ x + z", {}, /give "total" exactly/],
  ["y ~ log(x)", {}, /line 2: log\(x\) is infinite/],
  ["y ~ I(x * 1e100)", {}, /too large/],
  ["y ~ weight", {}, /"weight".*cage/s],
  ["x ~ z", { model: "lognormal" }, /line 2: x is 0.*above 0/],
  ["y ~ z", { model: "poisson" }, /line 2: y is 1.2/],
  ["y ~ z", { weights: "total" }, /line 2: total is 0.3.*whole numbers/],
  ["y ~ x", { by: ["g"] }, /"g" is to be compared.*terms are x/],
  ["y ~ x", { by: ["x"] }, /factor\(x\)/],
  ["y ~ g", { baseline: "c" }, /no level "c".*"a" and "b"/],
  ["y ~ g + x", { predict: [{ z: 1 }] }, /"z", which is not a predictor.*g and x/],
  ["y ~ g + x", { predict: [{ g: "c" }] }, /no row has.*"a" and "b"/],
  ["y ~ g + x", { predict: [{ x: "many" }] }, /Give a number/],
  ["y ~ log(z)", { predict: [{ z: -1 }] }, /undefined at z=-1/],
  ["y ~ x", { columns: ["y"] }, /names its own columns/],
  ["y ~ x", { prior: { kind: "flat" } }, /prior does not go with/],
])("%s with %j is refused", async (formula, request, pattern) => {
  expect((await captureInputError(() => runFormula(CSV, formula, request))).message).toMatch(pattern);
});

test.each([
  ["y ~ id", /id has over 500 levels.*\(1 \| id\)/],
  ["y ~ a * b", /over 500 coefficients.*a:b/],
  ["y ~ a + (a | b)", /30 effects for each unit, and the limit is 10/],
])("%s is past a limit", async (formula, pattern) => {
  const indices = range(1800);
  const csv = formatCsv({
    y: indices.map((i) => Math.sin(i)),
    id: indices.map((i) => `s${i >> 1}`),
    a: indices.map((i) => `a${i % 30}`),
    b: indices.map((i) => `b${Math.floor(i / 60)}`),
  });
  expect((await captureInputError(() => runFormula(csv, formula))).message).toMatch(pattern);
});

import { describe, expect, test } from "vitest";
import { parseFormula } from "../../../../src/core/formula/formula";
import { range } from "../../../../src/core/math/arrays";
import { createRandomStream } from "../../../../src/core/math/random";
import { createDrawLayout } from "../../../../src/core/models/regression/draw-layout";
import { prepareRegressionData } from "../../../../src/core/models/regression/regression-data";
import { checkResiduals } from "../../../../src/core/models/regression/residual-checks";
import { summarizeFrame } from "../../../../src/core/models/regression/table-summary";
import { createReport } from "../../../../src/core/results/report";
import { formatCsv, getFinding } from "../../../support/analyses";
import { runFormula } from "../../../support/regression";

/** `getResponse` takes a row and a standard normal error. */
function simulateColumns(seed, rowCount, getResponse) {
  const { normal, uniform } = createRandomStream(seed, 0);
  const unitEffects = range(rowCount).map(normal);
  const rows = range(rowCount).map((index) => {
    // Units have 1, 3, 5, … rows.
    const unit = Math.floor(Math.sqrt(index));
    return {
      index,
      x: 10 * uniform(),
      z: Math.exp(normal()),
      g: "abc"[index % 3],
      pair: `p${index >> 1}`,
      unit: `u${unit}`,
      effect: unitEffects[unit],
    };
  });
  const columns = Object.fromEntries(
    ["x", "z", "g", "pair", "unit"].map((name) => [name, rows.map((row) => row[name])]),
  );
  return { ...columns, y: rows.map((row) => getResponse(row, normal())) };
}

function checkLinearModel(formula, columns) {
  const toColumn = (values) => {
    if (typeof values[0] === "number") return { type: "numeric", values: Float64Array.from(values) };
    const levels = [...new Set(values)];
    return { type: "factor", levels, codes: Int32Array.from(values, (value) => levels.indexOf(value)) };
  };
  const rowCount = columns.y.length;
  const frame = {
    rowCount,
    columns: new Map(Object.entries(columns).map(([name, values]) => [name, toColumn(values)])),
    sourceLines: Float64Array.from(range(rowCount), (row) => row + 2),
  };
  const model = { formula: parseFormula(formula) };
  const data = prepareRegressionData(model, summarizeFrame(frame, model));
  return checkResiduals({ data, layout: createDrawLayout(data) });
}

const findPoorFit = async (columns, formula, request) =>
  getFinding(await createReport(await runFormula(formatCsv(columns), formula, request)), "poor-fit");

describe("false alarms", () => {
  test("stay under 1% for linear models", () => {
    const designs = [
      ["y ~ x", 8],
      ["y ~ g * x + z", 24],
      ["y ~ x + pair", 20],
      ["y ~ g + x + z", 90],
    ];
    const alarms = range(2000).filter((seed) => {
      const [formula, rowCount] = designs[seed % designs.length];
      return checkLinearModel(
        formula,
        simulateColumns(seed, rowCount, ({ x }, error) => x + error),
      );
    });
    expect(alarms.length).toBeLessThan(20);
  });

  test("are rare for unbalanced mixed models", async () => {
    let alarmCount = 0;
    for (const seed of range(40)) {
      const columns = simulateColumns(seed, 64, ({ x, effect }, error) => x + 3 * effect + error);
      if (await findPoorFit(columns, "y ~ x + g + (1 | unit)", { chains: 1 })) alarmCount++;
    }
    expect(alarmCount).toBeLessThanOrEqual(1);
  });
});

describe.each([
  [
    "curvature",
    "y ~ x + g",
    ({ x }, error) => (x - 4) ** 2 / 4 + error,
    /curve with x/,
    { formula: "y ~ x + g + I(x^2)" },
  ],
  [
    "a spread for each group",
    "y ~ x + g",
    ({ x, g }, error) => x - 5 + (g === "b" ? 4 : 1) * error,
    /widest in b/,
    { sigmaBy: "g" },
  ],
  [
    "a spread that grows with the mean",
    "y ~ g",
    ({ g }, error) => {
      return (1 + 2 * "abc".indexOf(g)) * Math.exp(error / 5);
    },
    /at high fitted/,
    { model: "lognormal" },
  ],
  [
    "an outlier",
    "y ~ x",
    ({ x, index }, error) => x + (index === 40 ? 9 : error),
    /1 row lies .* \(line 42\)/,
    { model: "student" },
  ],
  [
    "curvature within units",
    "y ~ x + (1 | unit)",
    ({ x, effect }, error) => (x - 4) ** 2 / 4 + 5 * effect + error,
    /curve with x/,
    { formula: "y ~ x + (1 | unit) + I(x^2)" },
  ],
])("%s", (_name, formula, getResponse, message, change) => {
  test("is reported, and its remedy removes the finding", async () => {
    const columns = simulateColumns(1, 150, getResponse);
    const finding = await findPoorFit(columns, formula);
    expect(finding.message).toMatch(message);
    expect(finding.remedy.change).toMatchObject(change);
    expect(await findPoorFit(columns, formula, finding.remedy.change)).toBeUndefined();
  });
});

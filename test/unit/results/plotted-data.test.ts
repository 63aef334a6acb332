import { expect, test } from "vitest";
import { executeQuery } from "../../../src/core/results/queries/queries";
import { runAnalysis } from "../../support/analyses";
import { runFormula } from "../../support/regression";

test("pairs are the complete rows that pass the filter, the subtracted column first", async () => {
  const files = { "t.csv": "id,before,after\n1,5,7\n2,6,\n3,4,4.5\n4,8,11\n5,1,9\n" };
  const analysis = await runAnalysis({ file: "t.csv", columns: ["after"], minus: "before", where: "id < 5" }, files);
  expect(await executeQuery(analysis, "pairedData", undefined)).toEqual({
    labels: ["before", "after"],
    values: [
      [5, 4, 8],
      [7, 4.5, 11],
    ],
  });
});

test("a unit's rows are joined only if they are repeated measures", async () => {
  const csv = "subject,litter,arm,y\n1,1,a,1\n1,3,b,3\n2,1,a,2\n2,3,b,5\n3,2,a,4\n3,4,b,5\n4,2,a,2\n4,4,b,6\n";
  const queryUnits = async (formula) =>
    (await executeQuery(await runFormula(csv, formula), "fittedData", {})).points.units;
  expect(await queryUnits("y ~ arm + (1 | subject)")).toEqual([0, 0, 1, 1, 2, 2, 3, 3]);
  expect(await queryUnits("y ~ arm + (1 | litter)")).toBeUndefined();
});

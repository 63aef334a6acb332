import { describe, expect, it } from "vitest";
import { inferLevelOrder } from "../../../../src/core/families/ordinal-levels";
import { range } from "../../../../src/core/math/arrays";
import { createReport } from "../../../../src/core/results/report";
import { createSpec, parseRequest } from "../../../../src/core/spec/parse-request";
import { applyRequestChange } from "../../../../src/core/spec/request-change";
import { buildReport, createSession, findQuantity, formatCsv } from "../../../support/analyses";

const ROWS = range(24);
const COLUMNS = {
  "my count": ROWS.map((row) => 1 + ((row * 7) % 5) + 4 * (row % 2)),
  dose: ROWS.map((row) => 10 * (row % 2)),
  site: ROWS.map((row) => (row < 12 ? "north" : "south")),
  rating: ROWS.map((row) => ["High", "Low", "Medium"][row % 3]),
  lead: ROWS.map((row) => (row % 4 === 0 ? "<0.5" : 1 + row / 10)),
};
const FILES = { "t.csv": formatCsv(COLUMNS) };
const analyze = (request, files = FILES) => buildReport({ file: "t.csv", draws: 100, chains: 1, ...request }, files);

describe("a request without a formula", () => {
  it.each([
    [{ columns: ["my count"], model: "negbinomial" }, "`my count` ~ 1"],
    [{ columns: ["my count"], model: "negbinomial", by: ["dose", "site"] }, "`my count` ~ factor(dose) * site"],
    [{ columns: ["rating"], model: "ordinal", by: ["site"] }, "rating ~ site"],
    [{ columns: ["my count"], model: "lognormal", rightCensored: "`my count` > 7", by: ["site"] }, "`my count` ~ site"],
    [{ columns: ["lead"], model: "lognormal", by: ["dose", "site"] }, "lead ~ factor(dose) * site"],
    [{ columns: ["lead"], weights: "my count" }, "lead ~ 1"],
  ])("gives %j the quantities of %s", async (request, formula) => {
    const expected = await analyze({ ...request, columns: undefined, formula });
    expect((await analyze(request)).quantities).toEqual(expected.quantities);
  });

  it("takes the only numeric column that has no other role", async () => {
    const files = { "t.csv": formatCsv({ dose: COLUMNS.dose, defects: COLUMNS["my count"] }) };
    expect((await analyze({ model: "negbinomial", by: ["dose"] }, files)).answer[0]).toMatch(/defects/);
  });

  it("counts the censored rows, and follows a change of baseline", async () => {
    const session = createSession(FILES);
    const request = parseRequest({ file: "t.csv", columns: ["lead"], by: ["site"], draws: 100 });
    expect((await createReport(await session.analyze(request))).data).toMatchObject({ n: 24, censored: 6 });
    const report = await createReport(await session.analyze(applyRequestChange(request, { baseline: "south" })));
    expect(findQuantity(report, "diff[north]")).toBeDefined();
  });

  it("goes from the Poisson model to the negative binomial and back", () => {
    const request = parseRequest({ file: "t.csv", columns: ["y"], by: ["g"], exposure: "e", model: "poisson" });
    const changed = applyRequestChange(request, { model: "negbinomial" });
    expect(createSpec(changed).kind).toBe("regression");
    expect(applyRequestChange(changed, { model: "poisson" })).toEqual(request);
  });

  it.each([
    [{ columns: ["lead"], prior: { kind: "flat" } }, /line 2.*censored.*default prior/],
    [{ columns: ["lead"], model: "student" }, /line 2.*censored/],
    [{ columns: ["lead"], bayesFactor: true }, /no Bayes factor/],
    [{ columns: ["dose", "my count"], model: "negbinomial" }, /one column/],
    [{ columns: ["dose"], model: "poisson", rightCensored: "dose > 1" }, /does not go with the poisson model/],
    [{ formula: "lead ~ site", model: "poisson" }, /line 2/],
    [{ formula: "dose ~ site", model: "bernoulli" }, /line 3.*0 or 1/],
    [{ formula: "dose ~ site", trials: "my count" }, /line 3.*no more successes than trials/],
    [{ formula: "site ~ dose", model: "ordinal" }, /order of the levels of "site"/],
  ])("refuses %j", async (request, message) => {
    await expect(async () => analyze(request)).rejects.toThrow(message);
  });
});

describe("the order of an ordinal response", () => {
  it.each([
    [["-1", "2", "10"]],
    [["1 - poor", "2 - fair", "10 - best"]],
    [["Low", "Medium", "High"]],
    [["None", "Mild", "Severe"]],
    [["Strongly_disagree", "Neutral", "agree", "STRONGLY AGREE"]],
  ])("is %j, whatever the order of the rows", (levels) => {
    expect(inferLevelOrder(levels.toReversed(), "y")).toEqual(levels);
    expect(inferLevelOrder([...levels.slice(1), levels[0]], "y")).toEqual(levels);
  });

  it.each([[["b", "a"]], [["medium", "moderate"]], [["1a", "1b"]], [["low", "high", "unknown"]]])(
    "is asked about for %j",
    (labels) => {
      expect(() => inferLevelOrder(labels, "y")).toThrow(/lowest to highest/);
    },
  );

  it("keeps a listed level that no row has", async () => {
    const report = await analyze({ columns: ["rating"], levels: ["Low", "Medium", "High", "Top"] });
    expect(findQuantity(report, "p[Top]").draws.median).toBeLessThan(0.1);
  });
});

import { expect, test } from "vitest";
import { getChainDraws } from "../../../src/core/draws/draws";
import { InputError } from "../../../src/core/errors";
import { parseRequest } from "../../../src/core/spec/parse-request";
import { METHOD_IDS } from "../../../src/core/spec/request";
import { applyRequestChange } from "../../../src/core/spec/request-change";
import { CancelledError } from "../../../src/engine/cancellation";
import { runAnalysis, generateNormalSeries, createSession } from "../../support/analyses";

const values = generateNormalSeries(30).map((z) => 5 + z);
const getLeadingDraws = ({ draws }, rows) =>
  draws.chains
    .slice(0, 2)
    .flatMap((chain) => draws.quantities.map((q) => [...getChainDraws(chain, q).subarray(0, rows)]));

test.each([
  ...METHOD_IDS.map((method) => [method, { values, method }]),
  ["student", { values, model: "student" }],
  ["poisson", { values: values.map(Math.round), model: "poisson" }],
  ["thinned", { values, thin: 3 }],
])("a longer run with more chains and another burn-in extends the same %s chains", async (_, request) => {
  const short = await runAnalysis({ ...request, chains: 2, burnIn: 10, draws: 40 });
  expect(getLeadingDraws(await runAnalysis({ ...request, chains: 3, burnIn: 200, draws: 900 }), 50)).toEqual(
    getLeadingDraws(short, 50),
  );
});

test("moving the burn-in samples nothing, and another seed does", async () => {
  const session = createSession();
  const getRun = async (change) =>
    (await session.analyze(parseRequest({ values, burnIn: 100, draws: 400, ...change }))).run;
  const run = await getRun({});
  expect(await getRun({ burnIn: 300, draws: 200, level: 0.5, excludeChains: [1] })).toBe(run);
  expect(getLeadingDraws(await getRun({ seed: 2 }), 5)).not.toEqual(getLeadingDraws(run, 5));
});

test("a session works on after a refusal", async () => {
  const session = createSession();
  await expect(session.analyze(parseRequest({ values: [1.5] }))).rejects.toThrow("only 1 value");
  expect((await session.analyze(parseRequest({ values }))).keptCount).toBe(10_000);
});

const FILES = { "t.csv": "g,y\na,1\na,2\na,4\nb,3\nb,5\nb,9\nc,2\nc,7\nc,8\n" };
const GROUPS = parseRequest({ file: "t.csv", columns: ["y"], by: ["g"], draws: 50 });

test.each([
  { baseline: "c" },
  { derive: [{ name: "gap", expression: "diff[c] - diff[b]" }] },
  { threshold: 2 },
  { model: "normal", method: "gibbs" },
])("the change %j samples nothing, and gives the draws of a fresh session", async (change) => {
  const session = createSession(FILES);
  const { run } = await session.analyze(GROUPS);
  const request = applyRequestChange(GROUPS, change);
  const changed = await session.analyze(request);
  expect(changed.run).toBe(run);
  expect(getLeadingDraws(changed, 550)).toEqual(getLeadingDraws(await runAnalysis(request, FILES), 550));
});

test("another prior on the same data gives another posterior", async () => {
  const session = createSession();
  const getVarianceMode = async (kind) =>
    (await session.analyze(parseRequest({ values: [2, 4, 4, 2], prior: { kind } }))).model.normal.posteriors[0].sigma2
      .mode;
  // S/(n + 1) and S/(n − 1), with S = 4.
  expect([await getVarianceMode("reference"), await getVarianceMode("flat")]).toEqual([4 / 5, 4 / 3]);
});

test.each([
  [{ baseline: "z" }, {}],
  [{ derive: [{ name: "x", expression: "nothing" }] }, {}],
  [{ decisions: [{ quantity: "nothing", threshold: 1 }] }, {}],
  [{ excludeChains: [9] }, {}],
  [{ bayesFactor: true }, {}],
  [{ model: "student" }, { sensitivity: true }],
])("%j with %j is refused before any sampling", async (fields, reportOptions) => {
  const activities = new Set();
  const session = createSession(FILES, { onProgress: ({ activity }) => activities.add(activity) });
  await expect(session.analyze(parseRequest({ ...GROUPS, ...fields }), reportOptions)).rejects.toThrow(InputError);
  expect([...activities]).toEqual(["Reading t.csv"]);
});

test("cancelling within a chain keeps the finished draws", async () => {
  const cancellation = new Int32Array(new SharedArrayBuffer(4));
  const shares = [];
  const onProgress = ({ share }) => {
    if (share > 0 && share < 1) cancellation[0] = shares.push(share);
  };
  const session = createSession({}, { cancellation, onProgress });
  const request = parseRequest({ values, chains: 1, draws: 50 });
  const { run } = await session.analyze(request);
  await expect(session.analyze({ ...request, draws: 2_000_000 })).rejects.toThrow(CancelledError);
  expect(shares).toHaveLength(1);
  cancellation[0] = 0;
  expect((await session.analyze(request)).run).toBe(run);
});

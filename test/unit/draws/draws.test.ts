import { expect, test } from "vitest";
import { selectChains, selectKeptDraws } from "../../../src/core/draws/draws";
import { inspectFiles, captureInputError, createTestRequest } from "../../support/tables";

const { draws } = inspectFiles("x,.chain\n1,1\n2,1\n3,1\n4,2\n");
const getKeptDraws = (options) =>
  selectKeptDraws(draws, selectChains(draws, createTestRequest(options)), draws.quantities[0]).map((chain) => [
    ...chain,
  ]);

test("a burn-in is dropped from each chain, as far as it goes", () => {
  expect(getKeptDraws({ burnIn: 2 })).toEqual([[3], []]);
});

test("a chain can be left out", () => {
  expect(getKeptDraws({ excludeChains: [1] })).toEqual([[4]]);
});

test.each([
  [{ burnIn: 3 }, /leaves no draws/],
  [{ excludeChains: [3] }, /no chain 3/],
  [{ excludeChains: [1, 2] }, /Keep at least one/],
])("the cut %j is refused", async (options, message) => {
  expect((await captureInputError(() => getKeptDraws(options))).message).toMatch(message);
});

import exp from "@stdlib/math/base/special/exp";
import ln from "@stdlib/math/base/special/ln";
import { expect, test } from "vitest";
import { THREADS } from "../../src/engine/threads";

test("unit tests run the ln and exp of the build, on one thread", () => {
  expect([ln, exp, THREADS]).toEqual([Math.log, Math.exp, 1]);
});

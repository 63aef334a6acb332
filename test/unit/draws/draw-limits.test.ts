import { expect, test } from "vitest";
import { readDrawsTable } from "../../support/tables";

test("the memory claimed for a wide Stan file follows its draws, not its short comments or starting values", () => {
  const line = (cell) => Array.from({ length: 20_000 }, (_, column) => cell(column)).join(",");
  const head = ["# stan_version_major = 2", "# method = sample", `lp__,${line((column) => `x.${column + 1}`)}`];
  const adaptation = ["# Adaptation terminated", "# Step size = 0.3", `# ${line(() => 1)}`];
  const draws = [`0,${line(() => 0)}`, ...Array(59).fill(`-1,${line(() => "-0.12345678901")}`)];
  const { rows, stride } = readDrawsTable(`${[...head, ...adaptation, ...draws].join("\n")}\n`);
  expect(rows).toBe(60);
  expect(stride).toBeLessThan(80);
});

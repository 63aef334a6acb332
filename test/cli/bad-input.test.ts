import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { CLI, runCliExpectingError } from "../support/command";

test.each([
  ["nothing", "", /Standard input is empty/],
  ["no numbers", "y\na\nb\n", /number/],
  ["one value", "y\n1.5\n", /only 1 value.*Add values/],
  ["equal values", "y\n2\n2\n2\n", /all its values are equal/],
  ["two numeric columns", "a,b\n1,2\n3,5\n", /"a".*"b"/],
  ["a short row", "y,z\n1,a\n2,b\n3,c\n4\n5,d\n6,e\n7,f\n", /line 5/],
  ["a censored value without a limit", "y\n1\n2\n3\n<LOD\n4\n5\n", /line 5/],
  ["two readings of a comma", "g\ty\na\t1,234\nb\t2,345\nc\t3,111\n", /--decimal comma/],
  ["a truncated workbook", "PK\x03\x04\0\0\0\0[Content_Types].xml", /damaged or incomplete \.xlsx/],
])("a table with %s gets one message", (_, input, message) => {
  expect(runCliExpectingError("analyze -", { input })).toMatch(message);
});

const DENSITY = "--log-density -a^2-b^2 --param a=-5,5 --param b=-5,5";

test.each([
  ["frobnicate", /Unknown command.*--help/],
  ["analyze", /nothing to analyse/],
  ["inspect", /Missing required argument/],
  ["analyze plants.csv --colum weight", /Did you mean --column\?/],
  ["analyze absent.csv", /absent\.csv: there is no such file/],
  ["analyze .", /it is a directory/],
  ["analyze plants.csv --column height", /"height".*"weight"/],
  ["analyze plants.csv --by group --baseline none", /"none".*"ctrl"/],
  ["analyze plants.csv --where weight>", /position 8/],
  ["analyze plants.csv --model poisson", /line 2/],
  ["analyze plants.csv --model gamma", /--model must be one of/],
  ["analyze plants.csv --level 95", /--level must be a probability/],
  ["analyze plants.csv --draws 1.5", /--draws must be a whole number/],
  ["analyze plants.csv --draws 20000000", /too many.*fewer draws/],
  ["analyze plants.csv --prior conjugate:mu0=1", /--prior: kappa0 is missing/],
  ["analyze plants.csv --model student --method grid", /choice of the normal and log-normal/],
  ["analyze plants.csv --by group --bayes-factor", /there are 3/],
  ["analyze plants.csv --exclude-chain 5", /no chain 5/],
  ["analyze plants.csv --summary 3,1,1", /one source of data/],
  ["analyze plants.csv --param a=0,1", /no --log-density/],
  ["analyze plants.csv --method direct --start 1", /--start is for the Gibbs method/],
  ["analyze plants.csv --prior-odds 2", /needs --bayes-factor/],
  ["analyze plants.csv --relevant-ratio 1.1", /compares groups/],
  [`analyze plants.csv ${DENSITY}`, /without sum/],
  [`analyze --summary 3,1,1 ${DENSITY}`, /--summary does not go with --log-density/],
  ["analyze --summary 3,1", /--summary: .*n,mean,sd/],
  ["analyze --summary 3,1,1 --decimal comma", /--decimal says how a file is read/],
  ["inspect schools_1.csv --burn-in 400", /leaves no draws/],
  ["inspect schools_1.csv --derive x=nu", /no quantity nu/],
  ["inspect cavendish.csv newcomb.csv", /disagree/],
])("%s gets one message", (args, message) => {
  expect(runCliExpectingError(args)).toMatch(message);
});

test.runIf(existsSync("/dev/full"))("a report that meets a full disk is an error that says so", () => {
  const line = ["-c", '"$0" "$1" analyze --summary a=20,1,2 > /dev/full', process.execPath, CLI];
  const { status, stderr } = spawnSync("sh", line, { encoding: "utf8" });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/Cannot write the report: the disk is full/)]);
});

test("a missing file of benchmark results is reported as missing", () => {
  expect(runCliExpectingError("analyze absent.json --max-slowdown 1.05")).toMatch(/no such file/);
});

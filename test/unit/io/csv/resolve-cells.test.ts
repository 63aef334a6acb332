import { describe, expect, test } from "vitest";
import { range } from "../../../../src/core/math/arrays";
import { captureInputError, readColumnValues, readTestFrame, readTestTable } from "../../../support/tables";

const createTable = (cells) => `id\ty\n${cells.map((cell, index) => `r${index}\t${cell}\n`).join("")}`;
const createGroups = (labels) => `g,y\n${labels.map((label, index) => `${label},${index + 1}\n`).join("")}`;

async function readGroups(text, options) {
  const { groups } = await readTestTable(text, { columns: ["y"], by: ["g"], chunkBytes: 12, ...options });
  return groups.map(({ labels, values }) => `${labels[0]}:${values.join()}`);
}

/** The result under each choice of the question that `read` raises. */
async function followChoices(read) {
  const { choices } = await captureInputError(() => read({}));
  return Promise.all(choices.map(({ change }) => read(change)));
}

test.each([":", ".a", ".Z", "#NULL!"])("%s is a missing value", async (mark) => {
  const { account } = await readTestTable(createTable([1, mark, 2]), { columns: ["y"] });
  expect([account.skipped, account.textCells]).toEqual([1, 0]);
});

describe("a run of nines", () => {
  test.each(["-99", "999", "-9999.0", "-7999", "99999", "999.9", "-9"])(
    "%s far outside is asked about",
    async (code) => {
      const text = createTable([41, code, 38, 45, code]);
      expect(await followChoices((change) => readColumnValues(text, { chunkBytes: 10, ...change }))).toEqual([
        [41, 38, 45],
        [41, Number(code), 38, 45, Number(code)],
      ]);
    },
  );

  test.each([[[1012, 999, 1004]], [[96, 97, 99]], [[-120, -99, -40]], [[1, 2, 9]], [[99, 99, 99]]])(
    "among %j is a value",
    async (values) => expect(await readColumnValues(createTable(values))).toEqual(values),
  );

  test("is found at any depth and in a predictor, but not in a row that is filtered out", async () => {
    const text = `x,y\n${range(3000)
      .map((row) => `${row === 2500 ? 9999 : 20 + (row % 50)},${row % 7}\n`)
      .join("")}`;
    const types = { y: "numeric", x: "auto" };
    expect((await captureInputError(() => readTestFrame(text, types, { chunkBytes: 4000 }))).message).toMatch(
      /line 2502: 9999/,
    );
    expect((await readTestFrame(text, types, { where: "x < 100" })).rowCount).toBe(2999);
  });

  test("is asked about again when a second code remains", async () => {
    const { choices } = await captureInputError(() =>
      readColumnValues(createTable([4, -99, 5, 999]), { missing: ["-99"] }),
    );
    expect(choices[0].change).toEqual({ missing: ["-99", "999"] });
  });
});

test("declared text is missing among values and among labels", async () => {
  expect(await readGroups("g,y\na,1\na,refused\nunknown,3\na,4\n", { missing: ["refused", "unknown"] })).toEqual([
    "a:1,4",
  ]);
});

describe("a column of two labels", () => {
  test.each([[["Yes", "no", "YES"]], [["y", "N", "Y"]]])("%j is read as ones and zeros", async (cells) => {
    expect(await readColumnValues(createTable(cells))).toEqual([1, 0, 1]);
  });

  test("of any other kind is asked about", async () => {
    const text = createTable(["alive", "dead", "Alive", "NA"]);
    expect(await followChoices((change) => readColumnValues(text, change))).toEqual([
      [1, 0, 1],
      [0, 1, 0],
    ]);
  });

  test.each([
    [["yes", "no", "no"], "no"],
    [[1, 2, 2], "2"],
  ])("%j follows success %s", async (cells, success) => {
    expect(await readColumnValues(createTable(cells), { success })).toEqual([0, 1, 1]);
  });

  test.each([
    [["alive", "dead"], /has no "daed"/],
    [["alive", "daed", "lost"], /more than two labels/],
  ])("%j is refused with a success that does not settle it", async (cells, message) => {
    expect((await captureInputError(() => readColumnValues(createTable(cells), { success: "daed" }))).message).toMatch(
      message,
    );
  });
});

test("percentages beside fractions are asked about", async () => {
  expect(await followChoices((change) => readColumnValues(createTable(["12%", "0.15"]), change))).toEqual([
    [0.12, 0.15],
    [12, 0.15],
  ]);
});

test("1.234 is asked about beside 987, but not beside 3", async () => {
  expect(await followChoices((change) => readColumnValues(createTable(["1.234", "987"]), change))).toEqual([
    [1.234, 987],
    [1234, 987],
  ]);
  expect(await readColumnValues(createTable(["1.234", "3"]))).toEqual([1.234, 3]);
});

describe("the label NA", () => {
  test("is a label in quotes, and missing among words", async () => {
    expect(await readGroups(createGroups(['"EU"', '"NA"', "NA"]))).toEqual(["EU:1", "NA:2"]);
    expect(await readGroups(createGroups(["ctrl", "NA"]), { missing: ["none"] })).toEqual(["ctrl:1"]);
  });

  test("is asked about among codes in capitals", async () => {
    expect(await followChoices((change) => readGroups(createGroups(["EU", "NA", "APAC"]), change))).toEqual([
      ["EU:1", "APAC:3"],
      ["EU:1", "NA:2", "APAC:3"],
    ]);
  });
});

describe("labels that differ only in case", () => {
  const text = createGroups(["ctrl", "trt", "trt", "Ctrl"]);

  test("are asked about", async () => {
    expect(await followChoices((change) => readGroups(text, change))).toEqual([
      ["ctrl:1,4", "trt:2,3"],
      ["ctrl:1", "trt:2,3", "Ctrl:4"],
    ]);
  });

  test("are asked about if a filter tests them, and not if it leaves them out", async () => {
    expect(await followChoices((change) => readColumnValues(text, { where: 'g == "Ctrl"', ...change }))).toEqual([
      [1, 4],
      [4],
    ]);
    expect(await readGroups(text, { where: "y < 4" })).toEqual(["ctrl:1", "trt:2,3"]);
  });
});

test.each([
  [String.raw`"say \"hi\""`, 'say "hi"'],
  [String.raw`"5\""`, '5"'],
  [String.raw`"5\", wide"`, '5", wide'],
  [String.raw`"C:\runs\"`, "C:\\runs\\"],
  [String.raw`"a\""b"`, 'a\\"b'],
])("the field %s is the label %s", async (field, label) => {
  expect(await readGroups(createGroups(['"x"', field, '"z"']))).toEqual(["x:1", `${label}:2`, "z:3"]);
});

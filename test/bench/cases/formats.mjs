// One column of a table that is not text.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { writeLargeTable } from "../inputs.mjs";
import { createPythonSide, createRPackageSide } from "../peers.mjs";
import { assertSameMoments, createAnalyzeSide, ROWS } from "./table.mjs";

const WORKBOOK_ROWS = 100_000;

function convertTable(csvPath, extension) {
  const path = csvPath.replace(/csv$/, extension);
  const [program, ...args] = createPythonSide(["pyarrow", "openpyxl"], "convert_table.py", csvPath, path).command;
  if (!existsSync(path)) execFileSync(program, args);
  return path;
}

function prepareParquet() {
  const csvPath = writeLargeTable(ROWS);
  return {
    subject: createAnalyzeSide(convertTable(csvPath, "parquet")),
    peer: { ...createAnalyzeSide(csvPath), label: "The same table as CSV" },
    assertAgreement: (subject, { all }) => assertSameMoments(subject, { all: { ...all, variance: all.sd ** 2 } }),
  };
}

function prepareWorkbook() {
  const path = convertTable(writeLargeTable(WORKBOOK_ROWS), "xlsx");
  const peer = { ...createRPackageSide("readxl", "read_workbook.R", path), read: JSON.parse };
  return { subject: createAnalyzeSide(path), peer, assertAgreement: assertSameMoments };
}

export const FORMAT_CASES = [
  { name: "parquet", work: "One column of 4 million rows of Parquet", target: { ratio: 1 }, prepare: prepareParquet },
  {
    name: "workbook",
    work: "One column of a workbook of 100,000 rows",
    target: { ratio: 1 },
    prepare: prepareWorkbook,
  },
];

// The Student-t sampler against a compiled CmdStan model, in effective draws per second.
import { readFileSync } from "node:fs";
import { createCmdStanSide } from "../cmdstan-side.mjs";
import { median, createCliSide } from "../compare.mjs";
import { writeHeavyTailedColumn } from "../inputs.mjs";
import { parseReportSummary, assertSamePosterior } from "../summaries.mjs";

const DRAWS = 25_000;
const MAD_TO_SD = 1.4826;

function buildStanData(file) {
  const y = readFileSync(file, "utf8").trim().split("\n").slice(1).map(Number);
  const center = median(y);
  return { N: y.length, y, mad: MAD_TO_SD * median(y.map((x) => Math.abs(x - center))) };
}

function prepare() {
  const file = writeHeavyTailedColumn();
  return {
    peer: createCmdStanSide("student", buildStanData(file), DRAWS),
    subject: createCliSide(["analyze", file, "--model", "student", "--draws", DRAWS], parseReportSummary),
    assertAgreement: assertSamePosterior,
  };
}

export const STUDENT_CASES = [
  {
    name: "student",
    work: "Student-t on 1,000 values, 4 × 25,000 draws",
    target: { ratio: 5 },
    getEss: (summary) => Math.min(...["mu", "sigma", "nu"].map((name) => summary.get(name).ess)),
    prepare,
  },
];

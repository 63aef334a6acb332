// Logistic regression against compiled CmdStan models with the same priors, in effective draws per second.
import { readFileSync } from "node:fs";
import { createCmdStanSide } from "../cmdstan-side.mjs";
import { createCliSide } from "../compare.mjs";
import { writeCachedInput } from "../inputs.mjs";
import { assertSamePosterior, parseReportSummary } from "../summaries.mjs";

const DRAW_COUNT = 2500;

/** Each pair of predictors has correlation 0.5. With `clinicCount`, the last column numbers the clinics from 1. */
function writeTable({ name, rows, predictors, clinicCount }) {
  const effects = [];
  const formatRow = ({ uniform, normal }) => {
    const common = normal();
    const values = predictors.map(() => (common + normal()) * Math.SQRT1_2);
    const clinics = clinicCount ? [1 + Math.floor(clinicCount * uniform())] : [];
    const effect = clinicCount ? (effects[clinics[0]] ??= 0.7 * normal()) : 0;
    const logit = values.reduce((total, value, k) => total + (k % 2 ? -0.3 : 0.5) * value, effect - 0.5);
    return [+(uniform() < 1 / (1 + Math.exp(-logit))), ...values.map((value) => value.toFixed(4)), ...clinics].join();
  };
  return writeCachedInput(`${name}.csv`, {
    head: ["y", ...predictors, ...(clinicCount ? ["clinic"] : [])].join(),
    rows,
    row: formatRow,
  });
}

function createCase({ name, work, rows, predictorCount, clinicCount }) {
  const predictors = Array.from({ length: predictorCount }, (_, k) => `x${k + 1}`);
  const stanNames = new Map([
    ["b[Intercept]", "intercept"],
    ...predictors.map((predictor, k) => [`b[${predictor}]`, `b[${k + 1}]`]),
    ...(clinicCount ? [["sd[clinic,Intercept]", "tau"]] : []),
  ]);
  const readReport = (report) => {
    const summary = parseReportSummary(report);
    return new Map([...stanNames].map(([quantity, stanName]) => [stanName, summary.get(quantity)]));
  };
  const prepare = () => {
    const file = writeTable({ name, rows, predictors, clinicCount });
    const records = readFileSync(file, "utf8")
      .trim()
      .split("\n")
      .slice(1)
      .map((line) => line.split(",").map(Number));
    const data = {
      N: rows,
      K: predictorCount,
      y: records.map((record) => record[0]),
      X: records.map((record) => record.slice(1, 1 + predictorCount)),
      ...(clinicCount && { J: clinicCount, clinic: records.map((record) => record.at(-1)) }),
    };
    const formula = `y ~ ${[...predictors, ...(clinicCount ? ["(1 | clinic)"] : [])].join(" + ")}`;
    return {
      peer: createCmdStanSide(name, data, DRAW_COUNT),
      subject: createCliSide(
        ["analyze", file, "--formula", formula, "--model", "bernoulli", "--draws", DRAW_COUNT],
        readReport,
      ),
      assertAgreement: assertSamePosterior,
    };
  };
  const getEss = (summary) => Math.min(...[...stanNames.values()].map((stanName) => summary.get(stanName).ess));
  return { name, work, target: { ratio: 4 }, getEss, prepare };
}

export const LOGISTIC_CASES = [
  { name: "logistic", work: "Logistic, 10,000 rows, 10 correlated predictors", rows: 10_000, predictorCount: 10 },
  {
    name: "logistic-clinics",
    work: "Logistic with a random intercept, 5,000 rows, 100 clinics",
    rows: 5000,
    predictorCount: 2,
    clinicCount: 100,
  },
].map(createCase);

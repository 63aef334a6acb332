// Normal mixed models against MCMCglmm, in effective draws per second; lme4's InstEval; and ten times the rows.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { assertClose, createCliSide } from "../compare.mjs";
import { writeCachedInput } from "../inputs.mjs";
import { measureProcess } from "../measure.mjs";
import { CACHE } from "../paths.mjs";
import { createRPackageSide } from "../peers.mjs";
import { parseCsvSummary, parseReportSummary } from "../summaries.mjs";

const SUBJECT_COUNT = 200;

/** Every effect is drawn when its unit first occurs. */
function writeSlopesTable(rows) {
  const effects = [];
  const formatRow = ({ normal }, index) => {
    const subject = index % SUBJECT_COUNT;
    const [first, second] = (effects[subject] ??= [normal(), normal()]);
    const x = normal();
    const y = 10 + (subject % 2) + 2 * first + (0.5 + 0.15 * first + 0.5 * second) * x + normal();
    return [`s${subject}`, subject % 2 ? "treated" : "control", x.toFixed(4), y.toFixed(4)].join();
  };
  return writeCachedInput(`slopes-${rows}.csv`, { head: "subject,arm,x,y", rows, row: formatRow });
}

function writeCrossedTable(rows) {
  const effects = {};
  const formatRow = ({ uniform, normal }) => {
    const [subject, item] = [`s${Math.floor(300 * uniform())}`, `i${Math.floor(100 * uniform())}`];
    const x = normal();
    const y = 10 + 0.5 * x + (effects[subject] ??= normal()) + (effects[item] ??= 0.5 * normal()) + normal();
    return [subject, item, x.toFixed(4), y.toFixed(4)].join();
  };
  return writeCachedInput(`crossed-${rows}.csv`, { head: "subject,item,x,y", rows, row: formatRow });
}

const MODELS = [
  {
    name: "slopes",
    formula: "y ~ x + arm + (1 + x | subject)",
    rows: 2000,
    units: "200 subjects",
    writeTable: writeSlopesTable,
  },
  {
    name: "crossed",
    formula: "y ~ x + (1 | subject) + (1 | item)",
    rows: 10_000,
    units: "300 by 100",
    writeTable: writeCrossedTable,
  },
];

const describeWork = (formula, rows, units) =>
  `\`${formula.replaceAll("|", "\\|")}\`, ${rows.toLocaleString("en-US")} rows, ${units}`;

function createFormulaSide(file, formula) {
  const isModelParameter = ([name]) => /^(b\[|sd\[|cor\[|sigma$)/.test(name);
  const read = (report) => new Map([...parseReportSummary(report)].filter(isModelParameter));
  return createCliSide(["analyze", file, "--formula", formula], read);
}

/** The peers' priors and estimators differ from ours, so means agree only to a share of the posterior sd. */
function assertSimilarMeans(subject, peer) {
  for (const [name, { mean, sd }] of subject) assertClose(`the mean of ${name}`, mean, peer.get(name)?.mean, sd / 2);
}

function createPeerCase({ name, formula, rows, units, writeTable }) {
  const prepare = () => {
    const [file, drawsFile] = [writeTable(rows), join(CACHE, `${name}.rds`)];
    // Only MCMCglmm's sampling is timed, not this summary.
    const summary = createRPackageSide("posterior", "mixed.R", "summarize", drawsFile);
    const read = () => parseCsvSummary(measureProcess(summary.command).output);
    return {
      subject: createFormulaSide(file, formula),
      peer: { ...createRPackageSide("MCMCglmm", "mixed.R", name, file, drawsFile), read },
      assertAgreement: assertSimilarMeans,
    };
  };
  const getEss = (summary) => Math.min(...[...summary.values()].map(({ ess }) => ess));
  return { name: `mixed-${name}`, work: describeWork(formula, rows, units), target: { ratio: 10 }, getEss, prepare };
}

function createScalingCase({ name, formula, rows, units, writeTable }) {
  const prepare = () => ({
    subject: createFormulaSide(writeTable(10 * rows), formula),
    peer: { ...createFormulaSide(writeTable(rows), formula), label: "Ours on a tenth" },
    assertAgreement(subject) {
      assertClose("sigma", subject.get("sigma").mean, 1, 0.02);
      assertClose("b[x]", subject.get("b[x]").mean, 0.5, 4 * subject.get("b[x]").sd);
    },
  });
  return { name: `scaling-${name}`, work: describeWork(formula, 10 * rows, units), target: { ratio: 0.1 }, prepare };
}

const INSTEVAL_FORMULA = "y ~ service + (1 | s) + (1 | d) + (1 | dept)";

function prepareInstEval() {
  const file = join(CACHE, "insteval.csv");
  if (!existsSync(file)) measureProcess(createRPackageSide("lme4", "mixed.R", "write-insteval", file).command);
  return {
    subject: createFormulaSide(file, INSTEVAL_FORMULA),
    peer: { ...createRPackageSide("lme4", "mixed.R", "insteval", file), read: parseCsvSummary },
    assertAgreement: assertSimilarMeans,
  };
}

export const MIXED_CASES = [
  ...MODELS.map(createPeerCase),
  {
    name: "mixed-insteval",
    work: describeWork(INSTEVAL_FORMULA, 73_421, "against a point estimate"),
    target: { ratio: 1 },
    prepare: prepareInstEval,
  },
];

export const MIXED_SCALING_CASES = MODELS.map(createScalingCase);

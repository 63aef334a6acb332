// The normal model, against R with the posterior package.
import { createCliSide } from "../compare.mjs";
import { writeFiftyGroups, writeNormalColumn } from "../inputs.mjs";
import { createRSide } from "../peers.mjs";
import { parseCsvSummary, parseReportSummary, assertSamePosterior } from "../summaries.mjs";

function defineCase(name, work, target, { input = writeNormalColumn, options = [], method, draws }) {
  const prepare = () => ({
    peer: { ...createRSide("normal.R", input(), method, draws), read: parseCsvSummary },
    subject: createCliSide(["analyze", input(), "--column", "y", "--draws", draws, ...options], parseReportSummary),
    assertAgreement: assertSamePosterior,
  });
  return { name, work, target, prepare };
}

// In the first two and the last, our default Gibbs sampler meets R's fastest way, which is composition.
export const NORMAL_CASES = [
  defineCase("small", "1,000 values, 4 × 2,500 draws", { ratio: 5 }, { method: "composition", draws: 2500 }),
  defineCase(
    "million",
    "1,000 values, 4 × 250,000 draws",
    { ratio: 10, megabytes: 400 },
    { method: "composition", draws: 250_000 },
  ),
  ...["gibbs", "composition", "direct", "grid"].map((method) =>
    defineCase(
      `method-${method}`,
      "4 × 250,000 draws by the same method",
      { ratio: 5 },
      { options: ["--method", method], method, draws: 250_000 },
    ),
  ),
  defineCase(
    "groups",
    "50 groups of 100 values, 4 × 2,500 draws",
    { ratio: 5 },
    { input: writeFiftyGroups, options: ["--by", "group"], method: "composition", draws: 2500 },
  ),
];

// Ten times the input, against our own time on the usual size. The inputs take 4 GB of disk.
import { assertClose } from "../compare.mjs";
import { writeLargeTable, writeStanChains } from "../inputs.mjs";
import { createInspectSide, computeMemoryLimit } from "./draws.mjs";
import { createAnalyzeSide, ROWS } from "./table.mjs";

/** At most 12.5 times as long, since sorting grows a little faster than its input. */
const ratio = 0.08;
const label = "Ours on a tenth";

function defineDrawsCase(name, work, large, usual) {
  const prepare = () => ({
    subject: createInspectSide(writeStanChains(...large)),
    peer: { ...createInspectSide(writeStanChains(...usual)), label },
    assertAgreement(subject) {
      assertClose("the number of quantities", subject.size, large[1] + 1, 0);
      assertClose("the sd of theta[1]", subject.get("theta[1]").sd, 1, 0.1);
    },
  });
  return { name, work, target: { ratio, megabytes: computeMemoryLimit(...large) }, prepare };
}

export const SCALING_CASES = [
  defineDrawsCase("scaling-wide", "4 × 1,000 draws of 20,000 parameters", [1000, 20_000], [1000, 2000]),
  defineDrawsCase("scaling-long", "4 × 2,500,000 draws of 5 parameters", [2_500_000, 5], [250_000, 5]),
  {
    name: "scaling-table",
    work: "One column of 40 million rows",
    target: { ratio, megabytes: 200 },
    prepare: () => ({
      subject: createAnalyzeSide(writeLargeTable(10 * ROWS)),
      peer: { ...createAnalyzeSide(writeLargeTable(ROWS)), label },
      assertAgreement(subject, peer) {
        assertClose("n", subject.all.n, 10 * ROWS, 0);
        assertClose("the mean", subject.all.mean, peer.all.mean, (5 * peer.all.sd) / Math.sqrt(ROWS));
      },
    }),
  },
];

// A linear model on the large table. R only takes the least-squares coefficients; we go on to the whole analysis.
import { assertClose, createCliSide } from "../compare.mjs";
import { writeLargeTable } from "../inputs.mjs";
import { createRSide } from "../peers.mjs";
import { ROWS } from "./table.mjs";

function assertSameCoefficients(subject, peer) {
  for (const [name, expected] of Object.entries(peer)) {
    const { median, sd } = subject.find((quantity) => quantity.name === name).exact;
    assertClose(name, median, expected, 1e-6 * sd);
  }
}

function prepare() {
  const file = writeLargeTable(ROWS);
  return {
    subject: createCliSide(
      ["analyze", file, "--formula", "value ~ dose + weight + site"],
      ({ quantities }) => quantities,
    ),
    peer: { ...createRSide("linear.R", file), label: "R, fread and .lm.fit", read: JSON.parse },
    assertAgreement: assertSameCoefficients,
  };
}

export const LINEAR_CASES = [
  {
    name: "linear",
    work: "Two covariates and a factor, 4 million rows, 225 MB",
    target: { ratio: 3, megabytes: 200 },
    prepare,
  },
];

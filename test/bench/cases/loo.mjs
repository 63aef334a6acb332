// Leave-one-out from a stored log-likelihood. R only cross-validates; we also diagnose every column.
import { assertClose, createCliSide } from "../compare.mjs";
import { writeCachedInput } from "../inputs.mjs";
import { createRPackageSide } from "../peers.mjs";

const [DRAWS, OBSERVATIONS] = [1000, 2000];
const CORRELATION = 0.3;

/** The posterior of a normal model, whose data are quantiles of the logistic distribution. */
function writeChains() {
  const values = Array.from({ length: OBSERVATIONS }, (_, i) => 0.55 * Math.log((i + 0.5) / (OBSERVATIONS - i - 0.5)));
  const head = ["mu", "sigma", ...values.map((_, index) => `log_lik[${index + 1}]`)].join();
  return [1, 2, 3, 4].map((chain) => {
    let state = [0, 0];
    const row = ({ normal }) => {
      state = state.map((z) => CORRELATION * z + Math.sqrt(1 - CORRELATION ** 2) * normal());
      const [mu, sigma] = [state[0] / Math.sqrt(OBSERVATIONS), Math.exp(state[1] / Math.sqrt(2 * OBSERVATIONS))];
      const logLikelihoods = values.map(
        (y) => -(((y - mu) / sigma) ** 2) / 2 - Math.log(sigma * Math.sqrt(2 * Math.PI)),
      );
      return [mu, sigma, ...logLikelihoods].map((value) => value.toPrecision(6)).join();
    };
    return writeCachedInput(`log-lik_${chain}.csv`, { head, rows: DRAWS, row, seed: chain });
  });
}

function prepare() {
  const files = writeChains();
  return {
    subject: createCliSide(["inspect", ...files, "--loo"], ({ loo }) => loo),
    peer: { ...createRPackageSide("loo", "loo.R", ...files), read: JSON.parse },
    assertAgreement(subject, peer) {
      for (const [name, expected] of Object.entries(peer)) assertClose(name, subject[name], expected, 1e-6);
    },
  };
}

export const LOO_CASES = [
  { name: "loo", work: "Leave-one-out, 4 × 1,000 draws of 2,000 observations", target: { ratio: 2 }, prepare },
];

import { type Draws, getColumn, type Quantity } from "../draws/draws";
import { allocateSharedDoubles } from "../math/arrays";
import { type Estimand, evaluateSource } from "../models/estimand";

/** More comparisons are evaluated when read, by the thread that reads them: storing them takes several times as long. */
const MAX_STORED_COMBINATIONS = 40;

/** The draws of each estimand, followed by the sampler's statistics. Sampled columns are not copied. */
export function computeEstimandDraws(sampled: Draws, estimands: Estimand[]): Draws {
  const sources = estimands.map(({ source }) => source).filter((source) => typeof source !== "number");
  const combinationCount = sources.filter((source) => typeof source === "object").length;
  const deferredCount = combinationCount > MAX_STORED_COMBINATIONS ? combinationCount : 0;
  const chains = sampled.chains.map((chain) => {
    const values = allocateSharedDoubles((sources.length - deferredCount) * chain.rows);
    const getChainColumn = (column: number): Float64Array => getColumn(chain, column);
    let offset = 0;
    const allocateOutput = (): Float64Array => values.subarray(offset, (offset += chain.rows));
    const derived = sources.map((source) =>
      typeof source === "object" && deferredCount > 0 ? source : evaluateSource(source, getChainColumn, allocateOutput),
    );
    return { ...chain, derived };
  });
  let lastColumn = 0;
  const quantities = estimands.map(({ name, source, followsPrevious }): Quantity =>
    typeof source === "number" ? sampled.quantities[source] : { name, column: --lastColumn, followsPrevious },
  );
  const statistics = sampled.quantities.filter(({ role }) => role === "sampler");
  return { ...sampled, quantities: [...quantities, ...statistics], chains };
}

// ArviZ 1 indexes a data frame by the pair (chain, draw). A table stores that cell as one number.

const CHAIN_FACTOR = 2 ** 32;
const PAIR_PATTERN = /^\((?:np\.int\d+\()?(\d+)\)?,\s*(?:np\.int\d+\()?(\d+)\)?\)$/;

/** Encodes a cell such as "(0, 17)". NaN for any other text. */
export function parseIndexPair(text: string): number {
  const [, chain, draw] = PAIR_PATTERN.exec(text) ?? [];
  return Number(chain) * CHAIN_FACTOR + Number(draw);
}

export function decodeIndexPairs(pairs: Float64Array): { chainIds: Float64Array; iterations: Float64Array } {
  return {
    chainIds: pairs.map((pair) => Math.floor(pair / CHAIN_FACTOR)),
    iterations: pairs.map((pair) => pair % CHAIN_FACTOR),
  };
}

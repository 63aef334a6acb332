import type { Analysis } from "../results/analysis";
import { getChainDraws } from "../draws/draws";
import { escapeCsv } from "./escape";

const CHUNK_LENGTH = 1 << 16;

/** As R spells them. */
function formatCell(value: number | undefined): string {
  if (value === undefined) return "NA";
  return value === Infinity ? "Inf" : value === -Infinity ? "-Inf" : String(value);
}

/** The kept draws as R's `posterior::as_draws_df` reads them, with every digit. In chunks, as it may be gigabytes. */
export function* generateDrawsCsv({ reported, draws, cut }: Analysis): Generator<string> {
  const quantities = [
    ...reported,
    ...draws.quantities.filter(({ role, name }) => role === "sampler" && name.endsWith("__")),
  ];
  let chunk = `${[...quantities.map(({ name }) => escapeCsv(name)), ".chain", ".iteration", ".draw"].join(",")}\n`;
  let drawNumber = 0;
  for (const [position, { index, burnIn }] of cut.entries()) {
    const chain = draws.chains[index];
    const columns = quantities.map((quantity) => getChainDraws(chain, quantity));
    for (let row = burnIn; row < chain.rows; row++) {
      for (const column of columns) chunk += `${formatCell(column[row])},`;
      chunk += `${position + 1},${row - burnIn + 1},${++drawNumber}\n`;
      if (chunk.length < CHUNK_LENGTH) continue;
      yield chunk;
      chunk = "";
    }
  }
  yield chunk;
}

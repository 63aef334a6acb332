// Writes the example's first two chains as a sampler would: a prefix, then, after any standard input, the rest in
// chunks that end anywhere in a line.
import { once } from "node:events";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const directory = process.argv[2];
const chains = [1, 2].map((chain) => ({
  text: readFileSync(join(directory, `schools_${chain}.csv`), "utf8"),
  file: join(directory, `live_${chain}.csv`),
  written: 0,
}));

function appendChunk(chain, length) {
  appendFileSync(chain.file, chain.text.slice(chain.written, (chain.written += length)));
}

chains.forEach((chain, index) => appendChunk(chain, 12_000 + 3000 * index));
await once(process.stdin, "data");
while (chains.some(({ text, written }) => written < text.length)) {
  chains.forEach((chain, index) => appendChunk(chain, 701 + 200 * index));
  await sleep(60);
}
process.exit();

// The time and memory of one whole process.
import { spawnSync } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CACHE } from "./paths.mjs";

const [OUTPUT, MEMORY] = ["output.txt", "memory.txt"].map((name) => join(CACHE, name));
const hasGnuTime = spawnSync("time", ["-f", "%M", "true"]).status === 0;

// Behind some proxies this is set, and Node then parses a bundle of certificates before it runs anything.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

/** `megabytes` is the peak resident size, in millions of bytes, or NaN without GNU time to tell it. */
export function measureProcess(command) {
  const [program, ...args] = hasGnuTime ? ["time", "-f", "%M", "-o", MEMORY, ...command] : command;
  // Into a file, so that no side waits for this process to read.
  const output = openSync(OUTPUT, "w");
  const start = performance.now();
  const { status, stderr, error } = spawnSync(program, args, {
    env,
    stdio: ["ignore", output, "pipe"],
    maxBuffer: 2 ** 28,
  });
  const seconds = (performance.now() - start) / 1000;
  closeSync(output);
  if (status !== 0) throw new Error(`${command[0]} failed: ${error?.message ?? String(stderr).trim().slice(-500)}`);
  const megabytes = hasGnuTime ? (Number(readFileSync(MEMORY, "utf8")) * 1024) / 1e6 : NaN;
  return { seconds, megabytes, output: readFileSync(OUTPUT, "utf8") };
}

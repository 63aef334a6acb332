import { existsSync, readFileSync, statSync } from "node:fs";
import { Script } from "node:vm";
import { BYTES_PER_MS, createPoolWorker, THREADS, WORTH_SHARING_MS } from "./threads";

// With a large file among the arguments, a helper starts on another core while this thread loads the program.
const isLargeFile = (path: string): boolean =>
  existsSync(path) && statSync(path).size >= BYTES_PER_MS * WORTH_SHARING_MS;
const earlyHelpers = THREADS > 1 && process.argv.slice(2).some(isLargeFile) ? [createPoolWorker()] : [];

// Starts the bundle beside this file. If this very Node built it, its bytecode is there too, and saves compiling it.
const stem = __filename.replace(/\.js$/, "");
const [filename, bytecode] = [
  `${stem}.bundle.js`,
  `${stem}.${process.version}-${process.platform}-${process.arch}.bytecode`,
];
const script = new Script(readFileSync(filename, "utf8"), {
  filename,
  cachedData: existsSync(bytecode) ? readFileSync(bytecode) : undefined,
});
(script.runInThisContext() as (...given: unknown[]) => void)(require, __dirname, earlyHelpers);

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect } from "vitest";
import { getExamplePath, ROOT } from "./analyses";

export const CLI = join(ROOT, "dist/cli.js");

/** Runs the built command line, among the examples unless told otherwise. Arguments in one text are split at spaces. */
export function spawnCli(args, { cwd = getExamplePath(""), input = "", threads = "" } = {}) {
  const env = { ...process.env, POSTERIOR_LENS_THREADS: String(threads) };
  const words = typeof args === "string" ? args.split(" ") : args;
  return spawnSync(process.execPath, [CLI, ...words], { cwd, input, env, encoding: "utf8", maxBuffer: 2 ** 30 });
}

export function runCli(args, options) {
  const { status, stdout, stderr } = spawnCli(args, options);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return stdout;
}

export function runCliJson(args, options) {
  return JSON.parse(runCli(typeof args === "string" ? `${args} --json` : [...args, "--json"], options));
}

/** The one message with which bad input is refused. */
export function runCliExpectingError(args, options) {
  const { status, stdout, stderr } = spawnCli(args, options);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr.match(/^posterior-lens: /gm)).toHaveLength(1);
  expect(stderr).not.toMatch(/\n\s+at |undefined|\[object/);
  return stderr;
}

import { spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
/** Editors and benchmark inputs, kept between runs. */
export const CACHE = join(ROOT, ".cache");

const IS_WINDOWS = process.platform === "win32";

/** The first of these programs that is on the PATH. */
export function findExecutable(...names) {
  const directories = (process.env.PATH ?? "").split(delimiter);
  const extensions = IS_WINDOWS ? [".exe", ".cmd"] : [""];
  return names
    .flatMap((name) =>
      directories.flatMap((directory) => extensions.map((extension) => join(directory, name + extension))),
    )
    .find(existsSync);
}

/** Runs a program in the project's root, with inherited stdio, and returns whether it exited with 0. */
export function tryCommand(program, args, options = {}) {
  const needsShell = IS_WINDOWS && !program.endsWith(".exe");
  const quotedArgs = [program, ...args].map((arg) => (needsShell && /\s/.test(arg) ? `"${arg}"` : arg));
  return (
    spawnSync(quotedArgs[0], quotedArgs.slice(1), { cwd: ROOT, stdio: "inherit", shell: needsShell, ...options })
      .status === 0
  );
}

export function runCommand(program, args, options) {
  if (!tryCommand(program, args, options)) throw new Error(`Command failed: ${[program, ...args].join(" ")}`);
}

export function installPackages() {
  const installed = statSync(join(ROOT, "node_modules", ".package-lock.json"), { throwIfNoEntry: false });
  if (installed && installed.mtimeMs >= statSync(join(ROOT, "package-lock.json")).mtimeMs) return;
  runCommand("npm", ["ci", "--include=dev", "--no-audit", "--no-fund"]);
}

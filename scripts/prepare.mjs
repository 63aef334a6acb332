// npm's `prepare` step: after `npm install` in a clone, before `npm pack`, and during an install from a git URL.
import { execSync } from "node:child_process";
import { existsSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { ROOT, runCommand } from "./shell.mjs";

// For a global install from git, npm passes --global on to the `npm install` in its temporary clone. That installs no
// development dependencies, and links the clone where the package is about to be unpacked. Both are repaired here.
if (basename(ROOT).startsWith("git-clone")) {
  const globalPath = join(execSync("npm root --global", { encoding: "utf8" }).trim(), process.env.npm_package_name);
  if (existsSync(globalPath) && realpathSync(globalPath) === realpathSync(ROOT)) {
    unlinkSync(globalPath);
    mkdirSync(globalPath);
  }
}
if (!existsSync(join(ROOT, "node_modules", "esbuild"))) {
  const localOptions = ["--no-global", "--location=project", "--prefix", ROOT];
  runCommand("npm", ["ci", ...localOptions, "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
}
runCommand(process.execPath, ["scripts/build.mjs"]);

// Declarations take several times as long as the build, and only a packed copy needs them.
const isPacking = ["pack", "publish"].includes(process.env.npm_command);
const isDependency = relative(ROOT, process.env.INIT_CWD ?? ROOT) !== "";
if (isPacking || isDependency) await import("./declarations.mjs");

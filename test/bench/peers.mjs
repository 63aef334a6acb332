// Finds the programs that we are compared with: in the conda prefix POSTERIOR_LENS_PEERS, else on the PATH.
import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { CACHE, getPeerFilePath } from "./paths.mjs";

export class MissingPeerError extends Error {}

const PREFIX = process.env.POSTERIOR_LENS_PEERS;

/** The first of a program's installations that can print the version of what we need. */
function findProgram(program, args, description) {
  for (const path of [...(PREFIX ? [join(PREFIX, "bin", program)] : []), program]) {
    const { status, stdout } = spawnSync(path, args, { encoding: "utf8" });
    if (status === 0) return { path, version: stdout.trim() };
  }
  throw new MissingPeerError(`${description}: put it on the PATH, or name its conda prefix in POSTERIOR_LENS_PEERS`);
}

export function createRPackageSide(packageName, script, ...args) {
  const { path, version } = findProgram(
    "Rscript",
    ["-e", `cat(format(packageVersion("${packageName}")))`],
    `R with ${packageName}`,
  );
  return { label: `R, ${packageName} ${version}`, command: [path, getPeerFilePath(script), ...args.map(String)] };
}

export const createRSide = (script, ...args) => createRPackageSide("posterior", script, ...args);

export function createPythonSide(packages, script, ...args) {
  const probe = `from importlib.metadata import version; print(", ".join(p + " " + version(p) for p in ${JSON.stringify(packages)}))`;
  const { path, version } = findProgram("python3", ["-c", probe], `Python with ${packages.join(" and ")}`);
  return { label: version, command: [path, getPeerFilePath(script), ...args] };
}

export function findCmdStan() {
  const candidates = [process.env.CMDSTAN, PREFIX && join(PREFIX, "bin/cmdstan")];
  const home = candidates.find((directory) => directory && existsSync(join(directory, "bin/stansummary")));
  if (!home)
    throw new MissingPeerError("CmdStan: name its directory in CMDSTAN, or its conda prefix in POSTERIOR_LENS_PEERS");
  const version = /^CMDSTAN_VERSION\W+(\S+)/m.exec(readFileSync(join(home, "makefile"), "utf8"))?.[1];
  return { home, version, stansummary: join(home, "bin/stansummary") };
}

/** Compiles a model once, with stanc's optimisations. The time that takes is not counted. */
export function compileStanModel(name) {
  const [model, source] = [join(CACHE, name), getPeerFilePath(`${name}.stan`)];
  if (existsSync(model) && readFileSync(`${model}.stan`).equals(readFileSync(source))) return model;
  copyFileSync(source, `${model}.stan`);
  const make = ["make", "-C", findCmdStan().home, "STANCFLAGS=--O1", model];
  // Conda's CmdStan needs the compilers of its own environment.
  const manager = PREFIX && ["micromamba", "mamba", "conda"].find((tool) => !spawnSync(tool, ["--version"]).error);
  const [program, ...args] = manager ? [manager, "run", "-p", PREFIX, ...make] : make;
  const env = { ...process.env, ...(PREFIX && { PATH: join(PREFIX, "bin") + delimiter + process.env.PATH }) };
  const { status, stderr } = spawnSync(program, args, { env, encoding: "utf8", maxBuffer: 2 ** 28 });
  if (status !== 0) throw new Error(`CmdStan could not compile ${name}.stan: ${stderr?.slice(-500)}`);
  return model;
}

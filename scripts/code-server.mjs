// VS Code's workbench and extension host, served to a browser: the editor wherever the desktop one cannot be had.
import { spawn } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { tryCommand, CACHE, runCommand, findExecutable } from "./shell.mjs";

const RELEASE = "4.114.0";
const INSTALL_DIRECTORY = join(CACHE, "code-server");

async function unpackRelease() {
  const system = { linux: "linux", darwin: "macos" }[process.platform];
  const name = `code-server-${RELEASE}-${system}-${process.arch === "x64" ? "amd64" : process.arch}.tar.gz`;
  const response =
    system &&
    (await fetch(`https://github.com/coder/code-server/releases/download/v${RELEASE}/${name}`).catch(() => undefined));
  if (!response?.ok) return;
  mkdirSync(INSTALL_DIRECTORY, { recursive: true });
  tryCommand("tar", ["-xz", "--strip-components=1", "-C", INSTALL_DIRECTORY], {
    input: Buffer.from(await response.arrayBuffer()),
    stdio: ["pipe", "inherit", "inherit"],
  });
}

/** The one on the PATH, or else one that is installed for this project. Undefined if there is none to be had. */
export async function obtainCodeServer() {
  const installedPath = join(INSTALL_DIRECTORY, "bin", "code-server");
  const findProgram = () => findExecutable("code-server") ?? (existsSync(installedPath) ? installedPath : undefined);
  const conda = findExecutable("micromamba", "mamba", "conda");
  if (!findProgram() && conda)
    tryCommand(conda, [
      "create",
      "--yes",
      "--quiet",
      "--prefix",
      INSTALL_DIRECTORY,
      "--override-channels",
      "--channel",
      "conda-forge",
      "code-server",
    ]);
  if (!findProgram()) await unpackRelease();
  return findProgram();
}

/** Serves on loopback, with all its state under `home`. Without a password it lets anybody on this machine in. */
export async function startCodeServer(program, { home, vsix, password, settings = {}, directory, flags = [] }) {
  const [config, userData] = [join(home, "config.yaml"), join(home, "user-data")];
  mkdirSync(join(userData, "User"), { recursive: true });
  writeFileSync(config, password ? `auth: password\npassword: "${password}"\n` : "auth: none\n", { mode: 0o600 });
  const settingsFile = join(userData, "User", "settings.json");
  const quiet = {
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": true,
  };
  if (!existsSync(settingsFile)) writeFileSync(settingsFile, JSON.stringify({ ...quiet, ...settings }, null, 2));

  // It brings its own Node. Variables that would override its address or password are dropped.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(PORT|(HASHED_)?PASSWORD|CODE_SERVER_.*|VSCODE_.*|NODE_OPTIONS)$/.test(name),
  );
  const env = {
    ...Object.fromEntries(inherited),
    PATH: dirname(program) + delimiter + process.env.PATH,
    EXTENSIONS_GALLERY: "{}",
    XDG_DATA_HOME: home,
  };
  const pathOptions = ["--config", config, "--user-data-dir", userData, "--extensions-dir", join(home, "extensions")];
  if (vsix) runCommand(program, [...pathOptions, "--install-extension", vsix, "--force"], { env, stdio: "ignore" });
  const options = [
    "--bind-addr",
    "127.0.0.1:0",
    "--disable-telemetry",
    "--disable-update-check",
    "--disable-proxy",
    ...flags,
  ];
  const server = spawn(program, [...pathOptions, ...options, ...(directory ? [directory] : [])], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  let isStopped = false;
  // It forks, so its whole process group is ended.
  const stop = () => {
    if (!isStopped && server.exitCode === null) process.kill(-server.pid, "SIGKILL");
    isStopped = true;
  };
  process.once("exit", stop);
  const host = await new Promise((resolve, reject) => {
    let output = "";
    const listen = (text) => {
      const address = /listening on http:\/\/([\d.:]+)/.exec((output = output.slice(-2000) + text));
      if (address) resolve(address[1]);
    };
    server.stdout.on("data", listen);
    server.stderr.on("data", listen);
    server.once("exit", () => reject(new Error(`code-server ended before it listened:\n${output}`)));
  });
  const toRemoteUri = (path) => `vscode-remote://${host}${path}`;
  /** `payload` names files for the workbench: openFile, extensionDevelopmentPath, extensionTestsPath. */
  const getUrl = (workspace, payload = {}) =>
    `http://${host}/?${new URLSearchParams({ folder: workspace, payload: JSON.stringify(Object.entries(payload).map(([key, path]) => [key, toRemoteUri(path)])) })}`;
  return { getUrl, stop, pid: server.pid };
}

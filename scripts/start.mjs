// Opens an editor with the extension and the examples.
import { randomBytes } from "node:crypto";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { obtainCodeServer, startCodeServer } from "./code-server.mjs";
import { tryCommand, CACHE, installPackages, ROOT, runCommand, findExecutable } from "./shell.mjs";
import { packageExtension, VSIX } from "./vsix.mjs";

installPackages();
packageExtension();

// A profile and a copy of the examples of its own, so that the user's editor and this checkout stay as they are.
const home = join(CACHE, "try");
const directory = join(home, "examples");
const example = join(directory, "cavendish.csv");
cpSync(join(ROOT, "media", "examples"), directory, { recursive: true, force: false });
const HINT = "Right-click a number in the density column, and choose Analyze Column.";

function openDesktop() {
  const code = findExecutable("code", "code-insiders", "codium");
  const hasScreen = process.platform !== "linux" || process.env.DISPLAY || process.env.WAYLAND_DISPLAY;
  const profile = ["--user-data-dir", join(home, "desktop"), "--extensions-dir", join(home, "desktop-extensions")];
  return (
    code &&
    hasScreen &&
    tryCommand(code, [...profile, "--install-extension", VSIX, "--force"]) &&
    tryCommand(code, [...profile, directory, example])
  );
}

async function serve(program) {
  const password = randomBytes(12).toString("hex");
  const { getUrl } = await startCodeServer(program, { home, vsix: VSIX, password, directory });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => process.exit());
  console.log(
    `\nOpen ${getUrl(directory, { openFile: example })}\nPassword: ${password}\n${HINT}\nCtrl+C stops the editor.`,
  );
}

if (openDesktop()) console.log(HINT);
else {
  const program = await obtainCodeServer();
  if (program) await serve(program);
  else {
    console.log("\nNeither VS Code nor code-server could be had, so here is the example on the command line.\n");
    runCommand(process.execPath, ["dist/cli.js", "analyze", example, "--column", "density"]);
    console.log(`\nTo use the extension, install VS Code and run:\n  code --install-extension "${VSIX}"`);
  }
}

// Every check, after installing what it needs. Arguments go to Vitest.
import { obtainCodeServer } from "./code-server.mjs";
import { installPackages, runCommand } from "./shell.mjs";
import { packageExtension } from "./vsix.mjs";

installPackages();
runCommand("npm", ["run", "lint"]);
packageExtension();

// This needs the packages, so it cannot be imported before they are installed.
const { obtainBrowser } = await import("./browser.mjs");
obtainBrowser();
await obtainCodeServer();
runCommand(process.execPath, ["node_modules/vitest/vitest.mjs", "run", ...process.argv.slice(2)]);

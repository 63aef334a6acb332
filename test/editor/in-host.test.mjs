import { cpSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { downloadAndUnzipVSCode, runTests } from "@vscode/test-electron";
import { beforeAll, expect, test } from "vitest";
import { CACHE, ROOT } from "../../scripts/shell.mjs";
import { openWorkbench } from "../support/workbench.mjs";

const SUITE_DIRECTORY = join(ROOT, "test", "editor", "in-host");
const paths = { extensionDevelopmentPath: ROOT, extensionTestsPath: join(SUITE_DIRECTORY, "index.cjs") };
const titles = readdirSync(SUITE_DIRECTORY)
  .flatMap((name) => [...readFileSync(join(SUITE_DIRECTORY, name), "utf8").matchAll(/^ {2}async "(.+)"\(\)/gm)])
  .map((match) => match[1]);
const readResults = (directory) => JSON.parse(readFileSync(join(directory, "results.json"), "utf8"));

/** Desktop VS Code needs a screen and a download. */
async function findDesktopEditor() {
  if (process.platform === "linux" && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) return undefined;
  return downloadAndUnzipVSCode({ cachePath: join(CACHE, "vscode") }).catch(() => undefined);
}

async function runOnDesktop(vscodeExecutablePath) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "posterior-lens-")));
  const directory = join(home, "data");
  cpSync(join(ROOT, "media", "examples"), directory, { recursive: true });
  try {
    await runTests({
      ...paths,
      vscodeExecutablePath,
      launchArgs: [directory, "--disable-extensions", `--user-data-dir=${join(home, "user")}`],
    });
    return readResults(directory);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

async function runOnCodeServer() {
  const workbench = await openWorkbench({ vsix: null });
  try {
    const ended = new Promise((resolve) => workbench.page.exposeFunction("codeAutomationExit", resolve));
    await workbench.start(paths);
    await ended;
    return readResults(workbench.directory);
  } finally {
    await workbench.close();
  }
}

let results;
beforeAll(async () => {
  const desktop = await findDesktopEditor();
  results = await (desktop ? runOnDesktop(desktop) : runOnCodeServer());
});

test("every test of the suite ran", () => expect(Object.keys(results).sort()).toEqual(titles.toSorted()));
test.each(titles)("%s", (title) => expect(results[title]).toBe("passed"));

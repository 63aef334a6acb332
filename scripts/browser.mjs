import { existsSync } from "node:fs";
import { chromium } from "playwright-core";
import { tryCommand, findExecutable } from "./shell.mjs";

function findBrowser() {
  return (
    findExecutable("chromium", "chromium-browser", "google-chrome", "google-chrome-stable") ??
    [chromium.executablePath()].find(existsSync)
  );
}

/** Chromium: the one on the PATH, or else Debian's for root, or else Playwright's own. */
export function obtainBrowser() {
  if (
    !findBrowser() &&
    process.getuid?.() === 0 &&
    findExecutable("apt-get") &&
    tryCommand("apt-get", ["update", "-qq"])
  ) {
    const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
    tryCommand(
      "apt-get",
      ["install", "-y", "-qq", "--no-install-recommends", "chromium", "fonts-dejavu-core", "fonts-liberation"],
      { env, stdio: ["ignore", "ignore", "inherit"] },
    );
  }
  if (!findBrowser()) tryCommand(process.execPath, ["node_modules/playwright-core/cli.js", "install", "chromium"]);
  if (!findBrowser())
    throw new Error("The editor tests need Chromium, and none could be installed. Put chromium on the PATH.");
  return findBrowser();
}

export function launchBrowser() {
  return chromium.launch({ executablePath: obtainBrowser(), args: ["--disable-gpu", "--disable-quic"] });
}

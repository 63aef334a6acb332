// A real editor in a browser, driven as a user would drive it.
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launchBrowser } from "../../scripts/browser.mjs";
import { obtainCodeServer, startCodeServer } from "../../scripts/code-server.mjs";
import { ROOT } from "../../scripts/shell.mjs";
import { VSIX } from "../../scripts/vsix.mjs";

/** A clean editor with the packaged extension, on a directory that holds the examples. It starts in Restricted Mode. */
export async function openWorkbench({
  settings,
  vsix = VSIX,
  viewport = { width: 1500, height: 950 },
  scale = 1,
  flags,
} = {}) {
  const program = await obtainCodeServer();
  if (!program)
    throw new Error("The editor tests need code-server, and none could be installed. Put code-server on the PATH.");
  const home = realpathSync(mkdtempSync(join(tmpdir(), "posterior-lens-editor-")));
  const directory = join(home, "data");
  mkdirSync(directory);
  cpSync(join(ROOT, "media", "examples"), directory, { recursive: true });
  const testSettings = {
    "security.workspace.trust.startupPrompt": "never",
    "security.workspace.trust.banner": "never",
    "files.autoSave": "off",
    "editor.minimap.enabled": false,
  };
  const server = await startCodeServer(program, { home, vsix, flags, settings: { ...testSettings, ...settings } });
  const browser = await launchBrowser();
  const page = await browser.newPage({ viewport, deviceScaleFactor: scale });
  page.setDefaultTimeout(60_000);
  return new Workbench({ home, directory, server, browser, page });
}

/** Waits until a page has no change, query or paint in progress, off-screen ones included. */
export function waitForIdle(frame) {
  return frame.evaluate(async () => {
    // A frame lets resize observers and the toolkit's updates run, either of which may start more work.
    for (let idleFrameCount = 0; idleFrameCount < 2;) {
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      idleFrameCount = document.body.dataset.activity === "idle" ? idleFrameCount + 1 : 0;
    }
  });
}

export function readText(frame, selector) {
  return frame.locator(selector).first().textContent();
}

/** The text box whose label starts with `label`, as whole words. */
export function getTextBox(view, label) {
  const pattern = new RegExp(`^\\s*${label.replace(/[()]/g, "\\$&")}($|[\\s,])`);
  return view.locator("vscode-text-field", { hasText: pattern }).first().locator("input");
}

/** Opens the form of the part of the setup line that contains `text`. */
export async function openForm(view, text) {
  const chip = view.locator("button.chip", { hasText: text }).first();
  if ((await chip.getAttribute("aria-expanded")) !== "true") await chip.click();
  await waitForIdle(view);
}

/** Opens each tab and each of its subtabs in turn, and yields its title once it is drawn. */
export async function* visitTabs(view) {
  for (const tab of await view.locator(".tabs").getByRole("tab").all()) {
    await tab.click();
    await waitForIdle(view);
    const subtabs = await view.locator(".subtabs").getByRole("tab").all();
    if (subtabs.length === 0) yield await tab.textContent();
    for (const subtab of subtabs) {
      await subtab.click();
      await waitForIdle(view);
      yield await subtab.textContent();
    }
  }
}

class Workbench {
  constructor(parts) {
    Object.assign(this, parts);
    /** Uncaught errors and security policy violations of the extension's pages. */
    this.pageErrors = [];
    this.page.on("pageerror", ({ stack = "" }) => stack.includes("/dist/page/") && this.pageErrors.push(stack));
    this.page.on(
      "console",
      (message) =>
        message.type() === "error" &&
        message.location().url.includes("/dist/page/") &&
        this.pageErrors.push(message.text()),
    );
  }

  writeFile(name, content) {
    writeFileSync(join(this.directory, name), content);
  }

  async start(payload) {
    await this.page.goto(this.server.getUrl(this.directory, payload), { timeout: 120_000 });
    // The icon appears once the extension's commands are known.
    await this.page.getByRole("tab", { name: "Posterior Lens" }).waitFor({ timeout: 120_000 });
  }

  /** As the user does it, so that the editor first stores its state. */
  async reload() {
    const loaded = this.page.waitForEvent("load");
    await this.runCommand("Developer: Reload Window");
    await loaded;
  }

  async runQuickInput(shortcut, text, expected) {
    const { page } = this;
    await page.locator(".statusbar").click({ position: { x: 600, y: 10 } });
    await page.keyboard.press(shortcut);
    await page.locator(".quick-input-box input").fill(text);
    await this.pickItem(expected);
  }

  async pickItem(label) {
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: label }).first().click();
  }

  runCommand(title) {
    return this.runQuickInput("F1", `>${title}`, title);
  }

  async openFile(name) {
    await this.runCommand("View: Focus First Editor Group");
    await this.runQuickInput("Control+P", join(this.directory, name), name);
    await this.page.locator(`.monaco-editor[data-uri$="/${name}"] .view-line`).first().waitFor();
  }

  async setTheme(name) {
    await this.runCommand("Preferences: Color Theme");
    await this.page
      .locator(".quick-input-list .monaco-list-row", { hasText: "Browse Additional" })
      .waitFor({ timeout: 2000 })
      .catch(() => {});
    await this.page.locator(".quick-input-box input").fill(name);
    await this.pickItem(name);
  }

  async selectMenuItem(item) {
    const entry = this.page.getByRole("menuitem", { name: item });
    // A menu ignores a click in its first moments.
    await entry.hover();
    await this.page.keyboard.press("Enter");
  }

  /** Right-clicks near the end of the line that holds this text. */
  async rightClick(text) {
    const line = this.page.locator(".view-line > span", { hasText: text }).first();
    const { width } = await line.boundingBox();
    await line.click({ button: "right", position: { x: width - 6, y: 8 } });
  }

  /** The frame of the visible posterior view or Chain view, once it shows `selector`. */
  async waitForView(kind = "posterior", selector = "h1", excludedFrames = []) {
    for (const deadline = Date.now() + 60_000; Date.now() < deadline; await this.page.waitForTimeout(20)) {
      for (const frame of this.page.frames().filter((candidate) => !excludedFrames.includes(candidate))) {
        const isMatch = await frame
          .evaluate(
            ([page, expectedSelector]) =>
              document.body?.dataset.page === page &&
              innerWidth > 0 &&
              document.querySelector(expectedSelector) !== null,
            [kind, selector],
          )
          .catch(() => false);
        if (isMatch && (await (await frame.parentFrame().frameElement()).isVisible().catch(() => false))) return frame;
      }
    }
    throw new Error(`No ${kind} view showed ${selector}.`);
  }

  /** The posterior view, once it has its answer and its charts. */
  async waitForResults(excludedFrames) {
    const view = await this.waitForView("posterior", ".headline", excludedFrames);
    await waitForIdle(view);
    return view;
  }

  async openExample(title) {
    await this.runCommand("Posterior Lens: Open Example");
    // An earlier view stays visible until the new one replaces it.
    const earlierFrames = this.page.frames();
    await this.pickItem(title);
    return this.waitForResults(earlierFrames);
  }

  /** `titles` are a tab's and, optionally, its subtab's. */
  async openTab(view, ...titles) {
    for (const name of titles) await view.getByRole("tab", { name, exact: true }).click();
    await waitForIdle(view);
  }

  /** Types `text`, commits it, and waits for the outcome. */
  async typeText(view, label, text) {
    await getTextBox(view, label).fill(text);
    await this.page.keyboard.press("Enter");
    await waitForIdle(view);
  }

  async selectOption(view, label, option) {
    const dropdown = view.getByRole("combobox", { name: label, exact: true });
    await dropdown.click();
    await dropdown.getByRole("option", { name: option, exact: true }).click();
    await waitForIdle(view);
  }

  async pickQuantity(view, label, name) {
    await view
      .getByRole("button", { name: new RegExp(`^${label} `) })
      .last()
      .click();
    await view.getByRole("option", { name, exact: true }).click();
    await waitForIdle(view);
  }

  async dragElement(handle, pixels) {
    await handle.scrollIntoViewIfNeeded();
    const { x, y, width, height } = await handle.boundingBox();
    await this.page.mouse.move(x + width / 2, y + height / 2);
    await this.page.mouse.down();
    await this.page.mouse.move(x + width / 2 + pixels, y + height / 2, { steps: 8 });
    await this.page.mouse.up();
  }

  async closeAllEditors() {
    await this.runCommand("View: Close All Editors");
  }

  async close() {
    await this.browser.close();
    this.server.stop();
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}

// Takes the pictures of the README and the walkthrough, from the packaged extension in a real editor.
import { join } from "node:path";
import { openWorkbench, waitForIdle } from "../test/support/workbench.mjs";
import { ROOT } from "./shell.mjs";
import { packageExtension } from "./vsix.mjs";

const EXAMPLES = {
  mean: "A mean",
  groups: "Two groups",
  model: "Adjusting for a covariate",
  outliers: "Outliers",
  gibbs: "Gibbs, step",
  diverged: "failed to converge",
};
const getScreenshotPath = (name) => join(ROOT, "media", "screenshots", `${name}.png`);

packageExtension();
const workbench = await openWorkbench({
  viewport: { width: 1500, height: 900 },
  flags: ["--disable-workspace-trust"],
  settings: { "breadcrumbs.enabled": false },
});
const { page } = workbench;
try {
  await workbench.start();
  const view = await workbench.openExample(EXAMPLES.mean);
  await view.getByRole("button", { name: "Chain 1" }).click();
  const sash = await page.locator(".part.editor .monaco-sash.vertical").first().boundingBox();
  await page.mouse.move(sash.x + 2, 400);
  await page.mouse.down();
  await page.mouse.move(620, 400, { steps: 4 });
  await page.mouse.up();
  await waitForIdle(await workbench.waitForView("chain", "canvas"));
  await page.mouse.move(0, 0);
  await waitForIdle(view);
  await page.screenshot({ path: getScreenshotPath("editor") });

  await workbench.runCommand("View: Toggle Primary Side Bar Visibility");
  for (const [name, title] of Object.entries(EXAMPLES)) {
    await workbench.closeAllEditors();
    const frame = await workbench.openExample(title);
    if (name === "gibbs") for (let step = 0; step < 19; step++) await frame.getByText("Step", { exact: true }).click();
    if (name === "model") await workbench.selectOption(frame, "Along", "Bwt");
    if (name === "diverged") await workbench.openTab(frame, "Diagnostics", "Pairs");
    await page.mouse.move(0, 0);
    await waitForIdle(frame);
    await (await frame.parentFrame().frameElement()).screenshot({ path: getScreenshotPath(name) });
  }
} finally {
  await workbench.close();
}

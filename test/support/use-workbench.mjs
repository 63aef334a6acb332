import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { openWorkbench } from "./workbench.mjs";

/** Starts one editor for a test file, and resets it after each test. Returns a getter for it. */
export function useWorkbench(settings, payload) {
  let workbench;
  beforeAll(async () => {
    workbench = await openWorkbench({ settings, viewport: { width: 1600, height: 1000 } });
    await workbench.start(payload);
  });
  afterEach(async () => {
    await workbench.page.keyboard.press("Escape");
    await workbench.closeAllEditors();
    expect(workbench.pageErrors.splice(0)).toEqual([]);
  });
  afterAll(() => workbench?.close());
  return () => workbench;
}

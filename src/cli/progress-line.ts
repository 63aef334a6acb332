import { writeSync } from "node:fs";
import type { ProgressUpdate } from "../protocol/progress";
import { escapeControlCharacters } from "../core/text/control-characters";

const QUIET_MS = 500;
const REDRAW_MS = 100;

/** A line on standard error that shows long work, on a terminal only. */
export function createProgressLine(): { show(progress: ProgressUpdate): void; clear(): void } {
  let due = performance.now() + QUIET_MS;
  let isVisible = false;
  return {
    show({ activity, share }) {
      if (performance.now() < due || !process.stderr.isTTY) return;
      due = performance.now() + REDRAW_MS;
      isVisible = true;
      writeSync(2, `\r\x1b[K${escapeControlCharacters(activity)}… ${Math.floor(100 * share)}%`);
    },
    clear() {
      if (isVisible) writeSync(2, "\r\x1b[K");
      isVisible = false;
    },
  };
}

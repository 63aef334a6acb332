import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // The default leaves one core idle, which is half of a small machine.
    maxWorkers: "100%",
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/{unit,cli}/**/*.test.ts"],
          setupFiles: ["test/support/setup.mjs"],
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      {
        test: {
          name: "editor",
          include: ["test/editor/*.test.mjs"],
          testTimeout: 240_000,
          hookTimeout: 600_000,
          expect: { poll: { timeout: 30_000 } },
          // One editor at a time, and after the rest.
          fileParallelism: false,
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});

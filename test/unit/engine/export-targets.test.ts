import { readFileSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { validateExportTargets } from "../../../src/engine/export-targets";
import { createTempDirectory, formatStanCsv, getFixturePath } from "../../support/analyses";

const DRAWS = "mu,.chain,.iteration,.draw\n0.5,1,1,1\n";
const MARKDOWN = "## y\n\nAn answer.\n\n| Quantity | Mean | SD | MCSE |\n| :-- | --: |\n| mu | 1 |\n";
const SAVED = readFileSync(getFixturePath("saved/version-1.posterior.json"), "utf8");

/** Returns what the export of `format` to the first file requires, with the other files as inputs. */
function getRequirement(format, files) {
  const resolvePath = createTempDirectory(files);
  const [path, ...inputs] = Object.keys(files).map((name) => resolvePath(name));
  const isAllowed = (force) => {
    try {
      validateExportTargets([{ format, path }], inputs, { force });
      return true;
    } catch (error) {
      expect(error.message).toMatch(force ? /looks like the input/ : /looks like the input|--force/);
      return false;
    }
  };
  return isAllowed(false) ? "nothing" : isAllowed(true) ? "force" : "another name";
}

describe("replacing a file", () => {
  const chain = (id) => formatStanCsv(id, { mu: [1, 2, 3] });
  test.each([
    ["an empty file", "draws", { "d.csv": "" }, "nothing"],
    ["earlier draws", "draws", { "d.csv": DRAWS, "t.csv": "y\n1\n" }, "nothing"],
    ["earlier draws with CRLF", "draws", { "d.csv": DRAWS.replaceAll("\n", "\r\n") }, "nothing"],
    ["earlier draws named like the input", "draws", { "run2.csv": DRAWS, "run1.csv": "y\n1\n" }, "nothing"],
    ["an earlier summary", "markdown", { "s.md": MARKDOWN }, "nothing"],
    ["an earlier saved analysis", "analysis", { "a.posterior.json": SAVED }, "nothing"],
    ["an export of another kind", "csv", { "d.csv": DRAWS }, "force"],
    ["a saved analysis by a report", "json", { "a.json": SAVED }, "force"],
    ["a summary with added prose", "markdown", { "s.md": `${MARKDOWN}\nMy notes.\n` }, "force"],
    [
      "a paper that quotes the methods",
      "methods",
      { "m.txt": "Title\n\nSo. The software was Posterior Lens 0.1.0.\n" },
      "force",
    ],
    ["another program's JSON", "json", { "p.json": '{\n  "version": "1.0.0"\n}\n' }, "force"],
    ["another page", "html", { "index.html": "<!DOCTYPE html>\n<title>Mine</title>\n" }, "force"],
    ["draws with the input's columns", "draws", { "trimmed.csv": DRAWS, "all.csv": DRAWS }, "force"],
    ["a Stan chain of the same run", "draws", { "a.csv": chain(1), "b.csv": chain(2) }, "another name"],
    ["a draws_df chain of the same run", "draws", { "fit_1.csv": DRAWS, "fit_2.csv": DRAWS }, "another name"],
    ["a chain without a header", "draws", { "chain9.txt": "1 0.5\n", "chain10.txt": "1 0.7\n" }, "another name"],
  ])("%s", (_, format, files, expected) => expect(getRequirement(format, files)).toBe(expected));
});

test("two exports cannot reach one file through a link", () => {
  const resolvePath = createTempDirectory();
  symlinkSync(resolvePath(), resolvePath("link"));
  const targets = ["out.csv", "link/out.csv"].map((name) => ({ format: "csv", path: resolvePath(name) }));
  expect(() => validateExportTargets(targets, [])).toThrow("the same file");
});

import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { expect, test } from "vitest";
import { createSlugger, createStandaloneReadme, listHeadings } from "../../scripts/extension-readme.mjs";
import { getExamplePath, createTempDirectory, ROOT } from "../support/analyses";
import { CLI, runCli } from "../support/command";

const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const readText = (path) => readFileSync(join(ROOT, path), "utf8");

function listCommands(page) {
  const lines = [...readText(page).matchAll(/```sh\n([^]*?)```/g)].flatMap(([, block]) =>
    block.replaceAll("\\\n", " ").split("\n"),
  );
  return lines.filter((line) => /^(echo|printf) |(^|\| *)posterior-lens /.test(line.trim()));
}

const listAnchors = (page) => listHeadings(readText(page)).map(createSlugger());

/** The relative links of a Markdown text, as [link, path, anchor]. */
const listLinks = (text) => [
  ...text.replace(/```[^]*?```|`[^`\n]*`/g, "").matchAll(/\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]+))?\)/g),
];

const PAGES_WITH_COMMANDS = PAGES.filter((page) => listCommands(page).length > 0);

test("every command in the manual is in a block that is run", () => {
  const pattern = /^ *(.*\| *)?posterior-lens (analyze|inspect|run|compare) (?![[<A-Z])/gm;
  expect(PAGES_WITH_COMMANDS).toEqual(expect.arrayContaining(["README.md", "docs/command-line.md"]));
  for (const page of PAGES)
    expect(listCommands(page).length, page).toBeGreaterThanOrEqual(readText(page).match(pattern)?.length ?? 0);
});

test.each(PAGES_WITH_COMMANDS)("the commands in %s run, in order, among the examples", (page) => {
  const cwd = createTempDirectory()();
  cpSync(getExamplePath(""), cwd, { recursive: true });
  cpSync(getExamplePath(""), join(cwd, "media/examples"), { recursive: true });
  for (const line of listCommands(page)) {
    const script = line.replace(/(^\s*|\| *)posterior-lens /g, '$1"$0" "$$1" ');
    const { status, stderr } = spawnSync("sh", ["-c", script, process.execPath, CLI], {
      cwd,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });
    expect(stderr, line).toBe("");
    expect(line.includes("--strict") ? [0, 1] : [0], line).toContain(status);
  }
});

test("every relative link resolves, and every page is linked from the README", () => {
  const links = PAGES.flatMap((page) =>
    listLinks(readText(page)).map(([link, path, anchor]) => ({
      page,
      link,
      anchor,
      target: path ? posix.join(dirname(page), path) : page,
    })),
  );
  const isBroken = ({ target, anchor }) =>
    !existsSync(join(ROOT, target)) || (anchor && target.endsWith(".md") && !listAnchors(target).includes(anchor));
  expect(links.filter(isBroken)).toEqual([]);
  const readmeTargets = links.filter(({ page }) => page === "README.md").map(({ target }) => target);
  expect(PAGES.filter((page) => !readmeTargets.includes(page))).toEqual(["README.md"]);
});

test("the extension's README includes the manual, and links only within itself", () => {
  const text = createStandaloneReadme();
  const anchors = listHeadings(text).map(createSlugger());
  expect(anchors).toEqual(expect.arrayContaining(PAGES.flatMap(listAnchors)));
  expect(listLinks(text).length).toBeGreaterThanOrEqual(PAGES.length - 1);
  expect(listLinks(text).filter(([, path, anchor]) => path || !anchors.includes(anchor))).toEqual([]);
  expect(text).not.toContain("![");
});

test("the manual names every option and every finding", () => {
  const options = ["analyze", "inspect", "run"].flatMap((name) =>
    runCli([name, "--help"]).match(/(?<=^ {2})--[a-z-]+/gm),
  );
  const sources = readdirSync(join(ROOT, "src/core"), { recursive: true }).filter((name) => name.endsWith(".ts"));
  const codes = sources.flatMap((name) => readText(`src/core/${name}`).match(/(?<=\bcode(: | = )")[a-z-]+/g) ?? []);
  const manual = readText("docs/command-line.md");
  expect([...options, ...codes].filter((name) => !manual.includes(`\`${name}`))).toEqual([]);
});

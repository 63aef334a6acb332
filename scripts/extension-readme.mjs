// The extension's details page shows only images and links with an HTTPS address. Without a repository there is none,
// so the packaged README has no images, and includes the manual pages that it links to.
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { ROOT } from "./shell.mjs";

/** Each pattern matches code first, so that its replacement can leave code unchanged. */
const HEADING_PATTERN = /^```[^]*?^```|^(#+) (.*)/gm;
const LINK_PATTERN = /^```[^]*?^```|`[^`\n]*`|(!?)\[([^[\]]*)\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]+))?\)/gm;

const readPage = (page) => readFileSync(join(ROOT, page), "utf8");

/** Returns a function that gives each heading of one document its anchor, by GitHub's rule. */
export function createSlugger() {
  const counts = new Map();
  return (title) => {
    const slug = title
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-");
    const count = counts.get(slug) ?? 0;
    counts.set(slug, count + 1);
    return count > 0 ? `${slug}-${count}` : slug;
  };
}

export const listHeadings = (text) => [...text.matchAll(HEADING_PATTERN)].flatMap(([, , title]) => title ?? []);

export function createStandaloneReadme() {
  const linkedPaths = [...readPage("README.md").matchAll(LINK_PATTERN)].map(([, , , path]) => path);
  const pages = [...new Set(["README.md", ...linkedPaths.filter((path) => /^docs\/.*\.md$/.test(path))])];
  const anchors = new Map();
  const getMergedSlug = createSlugger();
  for (const page of pages) {
    const getPageSlug = createSlugger();
    for (const title of listHeadings(readPage(page))) {
      const anchor = getMergedSlug(title);
      anchors.set(`${page}#${getPageSlug(title)}`, anchor);
      if (!anchors.has(`${page}#`)) anchors.set(`${page}#`, anchor);
    }
  }
  const convertPage = (page, index) =>
    readPage(page)
      .replace(HEADING_PATTERN, (match, marks) => (marks && index > 0 ? `#${match}` : match))
      .replace(LINK_PATTERN, (match, imageMark, label, path, fragment = "") => {
        if (label === undefined) return match;
        const anchor = anchors.get(`${path ? posix.join(posix.dirname(page), path) : page}#${fragment}`);
        return imageMark ? "" : anchor ? `[${label}](#${anchor})` : label;
      });
  return pages
    .map(convertPage)
    .join("\n")
    .replace(/\n{3,}/g, "\n\n");
}

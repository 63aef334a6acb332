import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createStandaloneReadme } from "./extension-readme.mjs";
import { ROOT, runCommand } from "./shell.mjs";

const { name, version, repository } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
const README_PATH = "dist/extension-readme.md";

export const VSIX = join(ROOT, `${name}-${version}.vsix`);

/** With a `repositoryUrl`, vsce points the README's images and links at it. */
export function packageExtension(repositoryUrl = repository?.url ?? repository) {
  const baseUrl = repositoryUrl?.replace(/^git\+|(\.git)?\/?$/g, "");
  if (baseUrl !== undefined && !baseUrl.startsWith("https://"))
    throw new Error(`The repository's address must start with https://, and is ${repositoryUrl}.`);
  runCommand(process.execPath, ["scripts/build.mjs"]);
  writeFileSync(join(ROOT, README_PATH), baseUrl ? readFileSync(join(ROOT, "README.md")) : createStandaloneReadme());
  runCommand(process.execPath, [
    "node_modules/@vscode/vsce/vsce",
    "package",
    ...["--no-dependencies", "--allow-missing-repository", "--readme-path", README_PATH, "--out", VSIX],
    ...(baseUrl ? ["--baseContentUrl", `${baseUrl}/blob/HEAD`, "--baseImagesUrl", `${baseUrl}/raw/HEAD`] : []),
  ]);
}

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

function readNotice(directory) {
  const { name, version, license } = JSON.parse(readFileSync(join(directory, "package.json"), "utf8"));
  const texts = readdirSync(directory)
    .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
    .map((file) => readFileSync(join(directory, file), "utf8").trim());
  return {
    heading: `${name} ${version} (${license})`,
    text: texts.join("\n\n") || `Its package states the licence ${license}, and holds no text of it.`,
  };
}

/** The licences of the packages that have code in the bundles. Packages with the same text share one copy. */
export function formatNotices(metafiles) {
  const inputs = metafiles.flatMap(({ outputs }) =>
    Object.values(outputs).flatMap((output) => Object.entries(output.inputs)),
  );
  const directories = inputs.flatMap(
    ([path, { bytesInOutput }]) => (bytesInOutput > 0 && /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]) || [],
  );
  const headingsByText = new Map();
  for (const { heading, text } of [...new Set(directories)].sort().map(readNotice)) {
    headingsByText.set(text, [...(headingsByText.get(text) ?? []), heading]);
  }
  const sections = [...headingsByText].map(([text, headings]) => `${headings.join("\n")}\n\n${text}\n`);
  return ["Posterior Lens includes this software.\n", ...sections].join(`\n${"=".repeat(80)}\n\n`);
}

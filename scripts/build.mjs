// Bundles everything that runs into dist/.
import { rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { toJsonSchema } from "@valibot/to-json-schema";
import { build } from "esbuild";
import { builtInMathPlugin } from "./built-in-math.mjs";
import { writeBytecode } from "./bytecode.mjs";
import { formatNotices } from "./notices.mjs";
import { buildPageBundles } from "./page-bundles.mjs";

const common = {
  plugins: [builtInMathPlugin],
  bundle: true,
  minify: true,
  outdir: "dist",
  logLevel: "warning",
  legalComments: "none",
  metafile: true,
};
const node = { ...common, platform: "node", target: "node20" };

async function createSavedJsonSchema() {
  const { outputFiles } = await build({ ...node, entryPoints: ["src/core/spec/comparison-request.ts"], write: false });
  const module = { exports: {} };
  new Function("module", "require", outputFiles[0].text)(module, createRequire(import.meta.url));
  // Checks that JSON Schema cannot express are left to the program.
  return toJsonSchema(module.exports.savedFileSchema, { errorMode: "ignore", typeMode: "input" });
}

/** These start often and run briefly, so each is a launcher, a bundle and the bundle's bytecode. */
const LAUNCHED = { cli: "src/cli/main.ts", helper: "src/engine/pool-worker.ts" };
const mapLaunchedEntries = (createEntry) => Object.entries(LAUNCHED).map(([name, path]) => createEntry(name, path));

rmSync("dist", { recursive: true, force: true });
const bundles = await Promise.all([
  build({
    ...node,
    entryPoints: mapLaunchedEntries((name) => ({ in: "src/engine/launch.ts", out: name })),
    banner: { js: "#!/usr/bin/env node" },
  }),
  build({
    ...node,
    entryPoints: mapLaunchedEntries((name, path) => ({ in: path, out: `${name}.bundle` })),
    banner: { js: "(function (require, __dirname, earlyHelpers) {" },
    footer: { js: "})" },
  }),
  build({
    ...node,
    entryPoints: { extension: "src/extension.ts", index: "src/index.ts", worker: "src/engine/worker.ts" },
    external: ["vscode"],
  }),
  build({
    ...node,
    entryPoints: { formats: "src/engine/formats/libraries.ts", encodings: "src/engine/formats/encodings.ts" },
  }),
  build({ ...node, entryPoints: ["src/engine/hdf5.ts"], define: { "import.meta.url": "__filename" } }),
  buildPageBundles(common),
]);
for (const name of Object.keys(LAUNCHED)) writeBytecode(`dist/${name}`);
writeFileSync("dist/posterior.schema.json", JSON.stringify(await createSavedJsonSchema(), null, 2));
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", formatNotices(bundles.map(({ metafile }) => metafile)));

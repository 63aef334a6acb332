import { resolve } from "node:path";
import { build } from "esbuild";

/** Sends every dynamic import to one module, which exports all that `paths` do. */
function createDeferredModulePlugin(paths) {
  const contents = paths.map((path) => `export * from ${JSON.stringify(resolve(path))};`).join("\n");
  return {
    name: "deferred-module",
    setup(bundler) {
      bundler.onResolve({ filter: /^\./ }, ({ kind }) =>
        kind === "dynamic-import" ? { path: "deferred", namespace: "page" } : undefined,
      );
      bundler.onLoad({ filter: /./, namespace: "page" }, () => ({ contents, resolveDir: "." }));
    },
  };
}

/**
 * An exported page embeds one script. The editor's pages load `main.js` and `chunk.js` together, and `deferred.js` after
 * the first paint. A chunk for each dynamic import would make twenty requests, each of which the editor takes 10 ms over.
 */
export async function buildPageBundles(options) {
  const page = { ...options, entryPoints: ["webview/main.tsx"], target: "chrome120" };
  const embedded = await build({ ...page, entryNames: "webview" });
  const imports = Object.values(embedded.metafile.inputs).flatMap((input) => input.imports);
  const deferredPaths = imports.filter(({ kind }) => kind === "dynamic-import").map(({ path }) => path);
  await build({
    ...page,
    plugins: [...options.plugins, createDeferredModulePlugin(deferredPaths)],
    outdir: "dist/page",
    chunkNames: "[name]",
    format: "esm",
    splitting: true,
  });
  return embedded;
}

// Runs before each unit test file, and so before it imports the engine.
import { createRequire } from "node:module";
import { getBuiltInSource } from "../../scripts/built-in-math.mjs";

// Worker threads need the bundle. Tests of the command line set the count for their own process.
process.env.POSTERIOR_LENS_THREADS = "1";

// Node loads stdlib's CommonJS modules itself, so the build's replacements go into its loader.
const { extensions } = createRequire(import.meta.url);
const loadModule = extensions[".js"];
extensions[".js"] = (module, path) => {
  const source = getBuiltInSource(path);
  return source ? module._compile(source, path) : loadModule(module, path);
};

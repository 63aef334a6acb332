import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
/** Inputs and compiled models, which are made once. Delete it after changing how they are made. */
export const CACHE = join(ROOT, ".cache/bench");

export const getPeerFilePath = (name) => join(ROOT, "test/bench/peers", name);

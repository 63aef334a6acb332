import { createRequire } from "node:module";
import { getAssetPath } from "../assets";

function loadBundle<Exports>(name: string): Exports {
  return createRequire(getAssetPath(name))(`./${name}`) as Exports;
}

export const loadLibraries = (): typeof import("./libraries") => loadBundle("formats.js");
export const loadEncodings = (): typeof import("./encodings") => loadBundle("encodings.js");

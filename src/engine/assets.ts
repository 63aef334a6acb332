import { join } from "node:path";

/** A file that the build puts beside the running bundle. */
export function getAssetPath(name: string): string {
  return join(__dirname, name);
}

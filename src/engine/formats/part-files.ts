import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../core/errors";
import { compareFileNames } from "../../core/io/draws/assemble";
import { getBaseName } from "../../core/text/text";

/** Spark, Hive, Dask and Arrow each name their parts so. */
const PART_NAME = /^(part[-.].*|.*\.parquet)$/;
const HIVE_NULL = "__HIVE_DEFAULT_PARTITION__";

export function isDirectory(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

function listEntries(directory: string, prefix: string): string[] {
  return readdirSync(join(directory, prefix))
    .sort(compareFileNames)
    .flatMap((name) => {
      if (/^[._]|\.crc$/.test(name)) return [];
      const stats = statSync(join(directory, prefix, name));
      if (stats.isDirectory()) return name.includes("=") ? listEntries(directory, `${prefix}${name}/`) : [];
      return stats.isFile() && stats.size > 0 && PART_NAME.test(name) ? prefix + name : [];
    });
}

/** The paths of a directory's parts, relative to it. Markers, checksums and empty parts are left out. */
export function listPartFiles(directory: string): string[] {
  const name = getBaseName(directory);
  if (existsSync(join(directory, "_delta_log"))) {
    throw new InputError(
      `${name} is a Delta table, whose files include deleted rows. Write its current rows as plain Parquet.`,
    );
  }
  if (existsSync(join(directory, "_temporary")) && !existsSync(join(directory, "_SUCCESS")))
    throw new InputError(`${name} is still being written, or its job failed: it has _temporary and no _SUCCESS.`);
  const paths = listEntries(directory, "");
  if (paths.length === 0)
    throw new InputError(`Cannot read ${directory}: it is a directory without part-* files. Give a file.`);
  return paths;
}

/** The columns in a path such as `site=A/year=2024/part-0.csv`. */
export function parsePartition(relativePath: string): Record<string, string | null> {
  const unescape = (text: string): string =>
    text.replace(/(%[\da-f]{2})+/gi, (escapes) => Buffer.from(escapes.replaceAll("%", ""), "hex").toString());
  const segments = relativePath.split("/").slice(0, -1);
  return Object.fromEntries(
    segments.map((segment) => {
      const [key, ...rest] = segment.split("=");
      const value = rest.join("=");
      return [unescape(key), value === HIVE_NULL ? null : unescape(value)];
    }),
  );
}

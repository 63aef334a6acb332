import { accessSync, constants, rmSync, type Stats, statSync } from "node:fs";
import { chmod, chown, rename, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { InputError } from "../core/errors";
import { createFileError, STANDARD_INPUT } from "./sources";
import { createTemporaryPath, registerExitHandler, resolveWritePath } from "./temporary-files";

/** The same for every link to a file and every spelling of its path, or `undefined` if it cannot be reached. */
export function getFileIdentity(path: string): string | undefined {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return `${dev}:${ino}`;
  } catch {
    return undefined;
  }
}

/** Throws unless `path` is writable and is none of `inputs`. Returns the stats of the file that is there, if any. */
export function validateWritePath(path: string, inputs: string[]): Stats | undefined {
  const identity = getFileIdentity(path);
  const inputIdentities = inputs.map((input) => getFileIdentity(input === STANDARD_INPUT ? "/dev/stdin" : input));
  if (identity !== undefined && inputIdentities.includes(identity))
    throw new InputError(`${path} is an input of this analysis, and is never written to. Choose another name.`);
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing ? !existing.isFile() : /(^|[\\/])$/.test(path))
      throw new InputError(`Cannot write ${path || '""'}: it is not an ordinary file. Give a file's name.`);
    accessSync(dirname(resolveWritePath(path)), constants.W_OK);
    // A rename would also replace a read-only file.
    if (existing) accessSync(path, constants.W_OK);
    return existing;
  } catch (error) {
    throw createFileError("write", path, error);
  }
}

/** Writes a temporary file and renames it, so that a failure or an interrupt leaves the directory as it was. */
export async function writeAtomically(
  path: string,
  content: Iterable<string> | string | Uint8Array,
  inputs: string[],
): Promise<void> {
  const existing = validateWritePath(path, inputs);
  const target = resolveWritePath(path);
  const temporaryPath = createTemporaryPath(target);
  const cleanUp = (): void => rmSync(temporaryPath, { force: true });
  const unregister = registerExitHandler(cleanUp);
  try {
    await writeFile(temporaryPath, content, { flag: "wx", flush: true, mode: existing?.mode });
    if (existing) {
      // Best effort: only root may change the owner, and some file systems have no modes.
      await chown(temporaryPath, existing.uid, existing.gid).catch(() => {});
      await chmod(temporaryPath, existing.mode).catch(() => {});
    }
    await rename(temporaryPath, target);
  } catch (error) {
    cleanUp();
    throw createFileError("write", path, error);
  } finally {
    unregister();
  }
}

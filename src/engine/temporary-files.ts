import { lstatSync, readdirSync, readlinkSync, realpathSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

const TERMINATION_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** The path that a write to `path` creates or replaces, with every symbolic link resolved, a dangling one included. */
export function resolveWritePath(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })) return realpathSync.native(path);
  const directory = realpathSync.native(dirname(path));
  const isDanglingLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isDanglingLink ? resolveWritePath(resolve(directory, readlinkSync(path))) : join(directory, basename(path));
}

const getTemporaryPrefix = (target: string): string => `.${basename(target).slice(0, 50)}.${process.pid}-`;

/** A new path in the directory of `target`, so that a rename onto `target` is atomic. */
export function createTemporaryPath(target: string): string {
  return join(dirname(target), `${getTemporaryPrefix(target)}${crypto.randomUUID().slice(0, 8)}.tmp`);
}

/** Removes this process's unfinished writes to `path`. Call it after terminating a thread that was writing. */
export function removeTemporaryFiles(path: string): void {
  const target = resolveWritePath(path);
  for (const name of readdirSync(dirname(target))) {
    if (name.startsWith(getTemporaryPrefix(target))) rmSync(join(dirname(target), name), { force: true });
  }
}

/** Calls `cleanUp` if the process ends, by a signal too. Returns a function that unregisters it. */
export function registerExitHandler(cleanUp: () => void): () => void {
  const handleSignal = (signal: NodeJS.Signals): void => {
    // With a listener of its own, the embedding program decides whether the signal ends the process.
    if (process.listenerCount(signal) > 1) return;
    cleanUp();
    unregister();
    process.kill(process.pid, signal);
  };
  const unregister = (): void => {
    process.off("exit", cleanUp);
    for (const signal of TERMINATION_SIGNALS) process.off(signal, handleSignal);
  };
  process.on("exit", cleanUp);
  for (const signal of TERMINATION_SIGNALS) process.on(signal, handleSignal);
  return unregister;
}

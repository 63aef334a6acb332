import { createRequire } from "node:module";
import { join } from "node:path";
import { type ByteSource, createMemorySource, readBytes } from "../core/io/source";
import { closeFile, createFileSource, type InMemoryFiles, openBytes, readBlocks } from "./sources";
import { isDirectory, listPartFiles } from "./formats/part-files";

/** As in git, a file is binary if it has a NUL among this many bytes. */
const BINARY_PROBE_BYTES = 8000;

/** Latin-1 maps bytes to characters one to one. */
function* readLatin1Blocks(source: ByteSource): Generator<string> {
  for (const block of readBlocks(source))
    yield Buffer.from(block.buffer, block.byteOffset, block.length).toString("latin1");
}

/** Text without a UTF-8 byte order mark and with LF line ends, which git and editors change. Binary data as they are. */
function* normalizeText(source: ByteSource): Generator<string> {
  const head = readBytes(source, 0, BINARY_PROBE_BYTES);
  if (head.includes(0)) return yield* readLatin1Blocks(source);
  // A lone CR ends a line only in a file without LF. Elsewhere it is data.
  const lineEnd = head.includes(10) ? /\r\n/g : /\r\n?/g;
  let pending: string | undefined;
  for (const block of readLatin1Blocks(source)) {
    const text: string = pending === undefined ? block.replace(/^\xef\xbb\xbf/, "") : pending + block;
    pending = text.endsWith("\r") ? "\r" : "";
    yield text.slice(0, text.length - pending.length).replace(lineEnd, "\n");
  }
  yield (pending ?? "").replace(lineEnd, "\n");
}

function* removeCarriageReturns(source: ByteSource): Generator<string> {
  for (const block of readLatin1Blocks(source)) yield block.replaceAll("\r", "");
}

/** By the prefix of a saved hash. Hashes of format 1 have the second. */
const NORMALIZERS = { sha256: normalizeText, "sha256-without-cr": removeCarriageReturns };

export function computeHash(source: ByteSource, scheme: keyof typeof NORMALIZERS = "sha256"): string {
  // Loaded on first use, since few runs need it and it would slow the start of all.
  const { createHash } = createRequire(process.execPath)("node:crypto") as typeof import("node:crypto");
  const hash = createHash("sha256");
  for (const block of NORMALIZERS[scheme](source)) hash.update(block, "latin1");
  return `${scheme}:${hash.digest("hex")}`;
}

export function matchesHash(source: ByteSource, hash: string): boolean {
  const scheme = hash.split(":")[0];
  return Object.hasOwn(NORMALIZERS, scheme) && computeHash(source, scheme as keyof typeof NORMALIZERS) === hash;
}

/** Calls `use` with the file's bytes as they are stored: neither decoded nor unpacked. A directory's are its parts' hashes. */
export async function useByteSource<T>(
  path: string,
  contents: InMemoryFiles | undefined,
  use: (source: ByteSource) => T,
): Promise<T> {
  if (isDirectory(path)) {
    let manifest = "";
    for (const name of listPartFiles(path))
      manifest += `${await useByteSource(join(path, name), contents, computeHash)} ${name}\n`;
    return use(createMemorySource(path, Buffer.from(manifest)));
  }
  const file = await openBytes(path, contents);
  try {
    return use(createFileSource(file));
  } finally {
    closeFile(file);
  }
}

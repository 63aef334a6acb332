import {
  closeSync,
  fstatSync,
  openSync,
  readSync,
  unlinkSync,
  writeFileSync,
  createReadStream,
  type Stats,
} from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline, Readable } from "node:stream";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "../core/errors";
import { createDecoder, detectEncoding } from "../core/io/encoding";
import { type ByteSource, readBytes, createMemorySource, startsWith } from "../core/io/source";
import { formatInteger, getBaseName, quoteText } from "../core/text/text";
import { BINARY_TABLE_SIGNATURES } from "../core/io/detect-format";
import { LIMITS } from "../core/limits";
import { loadEncodings } from "./formats/load-libraries";

/** An open input, as plain data: a process's threads share its descriptors. */
export type OpenFile = { name: string; size: number } & ({ descriptor: number } | { bytes: Uint8Array });

/** Contents that stand in for files, by path: an editor's unsaved or remote documents. */
export type InMemoryFiles = Map<string, Uint8Array>;

export const STANDARD_INPUT = "-";

export function createFileSource(file: OpenFile): ByteSource {
  if ("bytes" in file) return createMemorySource(file.name, file.bytes);
  const { name, size, descriptor } = file;
  return {
    name,
    size,
    // A file that is still being written is read only as far as it reached when it was opened.
    read: (into, position) =>
      readSync(descriptor, into, 0, Math.max(0, Math.min(into.length, size - position)), position),
  };
}

/** The copies of the process's own input streams, by path. They stay open, since some models read a table twice. */
const inheritedStreams = new Map<string, OpenFile>();

export function closeFile(file: OpenFile): void {
  if (!("descriptor" in file)) return;
  const isRetained = [...inheritedStreams.values()].some(
    (stream) => "descriptor" in stream && stream.descriptor === file.descriptor,
  );
  if (!isRetained) closeSync(file.descriptor);
}

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file or directory. Check the path.",
  ENOTDIR: "there is no such directory. Check the path.",
  EISDIR: "it is a directory. Give a file.",
  EACCES: "permission is denied. Check who may use it.",
  ENAMETOOLONG: "the name is too long. Shorten it.",
  ELOOP: "its links go round in a circle. Check the path.",
  EPERM: "permission is denied, or another program has it locked.",
  EBUSY: "another program has it locked. Close it there.",
  ENOSPC: "the disk is full. Free some space on it.",
  EROFS: "the disk is read-only. Choose another directory.",
};

/** The system's refusal, in the user's terms. */
export function createFileError(action: "read" | "write", path: string, error: unknown): unknown {
  const { code, syscall, message } = error as NodeJS.ErrnoException;
  return syscall ? new InputError(`Cannot ${action} ${path || '""'}: ${CAUSES[code ?? ""] ?? message}`) : error;
}

export function createSizeError(subject: string, maxBytes: number): InputError {
  return new InputError(
    `${subject} is over ${formatInteger(maxBytes / 2 ** 20)} MB unpacked, which is the limit for its format. Split it, or save it as uncompressed CSV.`,
  );
}

/** Gives a stream positions, in a temporary file that has no name and so cannot be left behind. */
export async function spool(
  name: string,
  pieces: AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>,
): Promise<OpenFile> {
  const path = join(tmpdir(), `posterior-lens-${crypto.randomUUID()}`);
  const descriptor = openSync(path, "wx+", 0o600);
  unlinkSync(path);
  try {
    let size = 0;
    for await (const piece of pieces) {
      if ((size += piece.length) > LIMITS.temporaryFileBytes) throw createSizeError(name, LIMITS.temporaryFileBytes);
      writeFileSync(descriptor, piece);
    }
  } catch (error) {
    closeSync(descriptor);
    throw (error as NodeJS.ErrnoException).syscall === "write" ? createFileError("write", tmpdir(), error) : error;
  }
  return { name, descriptor, size: fstatSync(descriptor).size };
}

export function* readBlocks(source: ByteSource, start: number = 0): Generator<Uint8Array> {
  for (let offset = start; offset < source.size; offset += 2 ** 20) yield readBytes(source, offset, 2 ** 20);
}

async function openStandardInput(): Promise<OpenFile> {
  const file = await spool("standard input", process.stdin);
  if (file.size > 0) return file;
  closeFile(file);
  throw new InputError("Standard input is empty. Pipe the data in, or give a file's name.");
}

/** The file as it is. `stats` are absent unless it is an ordinary file on disk. */
export async function openBytes(path: string, contents?: InMemoryFiles): Promise<OpenFile & { stats?: Stats }> {
  const bytes = contents?.get(path);
  if (bytes) return { name: getBaseName(path), size: bytes.length, bytes };
  const retainStream = (file: OpenFile): OpenFile => {
    if (/^(-|\/dev\/(stdin|fd\/\d+))$/.test(path)) inheritedStreams.set(path, file);
    return file;
  };
  const retained = inheritedStreams.get(path);
  if (retained) return retained;
  try {
    if (path === STANDARD_INPUT) return retainStream(await openStandardInput());
    const descriptor = openSync(path, "r");
    const stats = fstatSync(descriptor);
    if (stats.isFile()) return { name: getBaseName(path), size: stats.size, descriptor, stats };
    return retainStream(await spool(getBaseName(path), createReadStream("", { fd: descriptor })));
  } catch (error) {
    throw createFileError("read", path, error);
  }
}

/** The file within a gzip file, which has no `stats`. Any other file as it is. */
async function openUnpacked(path: string, contents?: InMemoryFiles): Promise<OpenFile & { stats?: Stats }> {
  const file = await openBytes(path, contents);
  const source = createFileSource(file);
  if (!startsWith(source, "\x1F\x8B")) return file;
  // Loaded on first use, since it would slow the start of every run.
  const { createGunzip } = createRequire(process.execPath)("node:zlib") as typeof import("node:zlib");
  const packed = Readable.from(readBlocks(source));
  try {
    return await spool(
      file.name,
      pipeline(packed, createGunzip({ chunkSize: 2 ** 20 }), () => {}),
    );
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith("Z_")) throw error;
    throw new InputError(`${file.name} is a damaged or incomplete gzip file. Compress or download it again.`);
  } finally {
    packed.destroy();
    closeFile(file);
  }
}

/** The decoder of a WHATWG label. The tables of the East Asian encodings are loaded only here. */
function loadDecoder(label: string): ReturnType<typeof createDecoder> {
  const { TextDecoder } = loadEncodings();
  try {
    return new TextDecoder(label);
  } catch {
    throw new InputError(
      `There is no encoding ${quoteText(label)}. Give a WHATWG label, such as utf-8, shift_jis or windows-1251.`,
    );
  }
}

/**
 * The scanner works on bytes in which a comma is one byte, so UTF-16 and any named `encoding` are rewritten as UTF-8.
 * A byte-order mark overrides `encoding`.
 */
export async function openText(
  path: string,
  contents?: InMemoryFiles,
  encoding?: string,
): Promise<OpenFile & { stats?: Stats }> {
  const named = encoding === undefined || /^utf-?8$/i.test(encoding) ? undefined : loadDecoder(encoding);
  const file = await openUnpacked(path, contents);
  const source = createFileSource(file);
  if (BINARY_TABLE_SIGNATURES.some((signature) => startsWith(source, signature))) return file;
  const head = readBytes(source, 0, 64);
  const decoder = named && !getBOMEncoding(head) ? named : createDecoder(detectEncoding(head));
  if (decoder !== named && !decoder.encoding.startsWith("utf-16")) return file;
  function* decodeBlocks(): Generator<string> {
    for (const block of readBlocks(source)) yield decoder.decode(block, { stream: true });
  }
  try {
    return { ...(await spool(file.name, decodeBlocks())), stats: file.stats };
  } finally {
    closeFile(file);
  }
}

export async function useTextSource<T>(
  path: string,
  contents: InMemoryFiles | undefined,
  use: (source: ByteSource, file: OpenFile) => Promise<T> | T,
  encoding?: string,
): Promise<T> {
  const file = await openText(path, contents, encoding);
  try {
    return await use(createFileSource(file), file);
  } finally {
    closeFile(file);
  }
}

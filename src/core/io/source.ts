import { InputError } from "../errors";

/** Text as bytes that can be read at any position: a file, or an editor's unsaved document. */
export interface ByteSource {
  /** As messages name it. */
  name: string;
  size: number;
  /** Fills `into` from `position`, as far as the source goes, and returns how many bytes that was. */
  read(into: Uint8Array, position: number): number;
}

export function createMemorySource(name: string, bytes: Uint8Array): ByteSource {
  return {
    name,
    size: bytes.length,
    read(into, position) {
      const part = bytes.subarray(position, position + into.length);
      into.set(part);
      return part.length;
    },
  };
}

export function readBytes(source: ByteSource, position: number, length: number): Uint8Array {
  const bytes = new Uint8Array(Math.max(0, Math.min(length, source.size - position)));
  return bytes.subarray(0, source.read(bytes, position));
}

export function startsWith(source: ByteSource, signature: string): boolean {
  return String.fromCharCode(...readBytes(source, 0, signature.length)) === signature;
}

/** Where the text begins: after the byte-order mark, if there is one. */
export function getTextStartOffset(source: ByteSource): number {
  return startsWith(source, "\xEF\xBB\xBF") ? 3 : 0;
}

/** An error at one line. Lines within a chunk of a file are counted from the chunk, so the two parts stay apart. */
export class LineError extends InputError {
  constructor(
    fileName: string,
    readonly line: number,
    readonly problem: string,
  ) {
    super(`${fileName}, line ${line}: ${problem}`);
  }
}

import { TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { analyse } from "chardet";
import { InputError } from "../errors";
import { findNameIndex, quoteText } from "../text/text";
import { type ByteSource, readBytes } from "./source";

/** Of the encodings that we read, the one that chardet finds these bytes to be in. */
export function detectEncoding(bytes: Uint8Array): string {
  const isRead = ({ name, confidence }: { name: string; confidence: number }): boolean =>
    name === "UTF-8" || (name.startsWith("UTF-16") && confidence >= 50);
  return analyse(bytes).find(isRead)?.name ?? "windows-1252";
}

/** Not the platform's decoder: that of Node 20 and 22 reads Windows-1252 as Latin-1, and so loses € and –. */
export function createDecoder(encoding: string): TextDecoder {
  return new TextDecoder(encoding);
}

const decoders = new WeakMap<ByteSource, TextDecoder>();

/** A source's decoder, chosen once, at the first byte beyond ASCII that is met. Most files never need one. */
export function getSourceDecoder(source: ByteSource, position: number): TextDecoder {
  let decoder = decoders.get(source);
  if (!decoder) {
    const sample = new Uint8Array(4096).fill(32);
    source.read(sample.subarray(0, source.size - position), position);
    decoders.set(source, (decoder = createDecoder(detectEncoding(sample))));
  }
  return decoder;
}

/** Asks for the encoding if the column names are illegible in the default one, and the requested columns are not found. */
export function checkNameEncoding(
  source: ByteSource,
  names: string[],
  { asked, encoding = "utf-8" }: { asked: readonly string[]; encoding?: string },
): void {
  // In Western European text, few letters are accented.
  const garbled = names.find((name) => (name.match(/[^\0-\x7f]/g)?.length ?? 0) > Math.max(2, name.length / 2));
  const isFound = asked.length > 0 && asked.every((name) => /^\d+$/.test(name) || findNameIndex(names, name) >= 0);
  if (!garbled || isFound || !/^utf-?8$/i.test(encoding) || decoders.get(source)?.encoding !== "windows-1252") return;
  const guesses = analyse(readBytes(source, 0, 1 << 16)).map(({ name }) => name.toLowerCase());
  const candidates = [
    ...guesses.filter((name) => !/^(utf|ascii|iso-2022)/.test(name)).slice(0, 2),
    "shift_jis",
    "gb18030",
    "windows-1251",
    "windows-1252",
  ];
  throw new InputError(
    `${source.name} is not in UTF-8, and as Windows-1252 a column's name reads ${quoteText(garbled)}. Say which encoding it has.`,
    [...new Set(candidates)].map((name) => ({ label: name, change: { encoding: name } })),
  );
}

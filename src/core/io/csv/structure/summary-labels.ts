import { isLetter, QUOTE } from "../scanner/characters";

export type Statistic = "sum" | "mean" | "median" | "spread" | "variance" | "range" | "min" | "max" | "count" | "other";

const WORDS: Record<Statistic, string> = {
  sum: "total totals totale totaal totalt subtotal sum summe suma somme gesamt insgesamt gesamtergebnis overall all",
  mean: "mean average avg mittelwert durchschnitt moyenne media promedio",
  median: "median",
  spread: "sd std stdev stddev stdabw se sem stderr standard cv rsd",
  variance: "var variance varianz",
  range: "range",
  min: "min minimum",
  max: "max maximum",
  count: "count n",
  other: "skew skewness kurtosis mode iqr mad quartile percentile ci confidence geomean",
};

/** The words that label a summary row, and the statistic of each. */
export const STATISTIC_BY_WORD = new Map(
  Object.entries(WORDS).flatMap(([statistic, words]) =>
    words.split(" ").map((word) => [word, statistic as Statistic] as const),
  ),
);
const SUFFIXES = ["total", "subtotal", "sum", "mean", "average", "avg", "median", "stddev"];
/** Sums and means that are also names of groups. */
const NAMES = ["all", "media", "overall"];

export interface SummaryLabel {
  word: string;
  statistic: Statistic;
  /** Whether it is a sum or a mean, and can hardly be a name. */
  isExplicit: boolean;
  /** What precedes the word, as in "BM_sort_mean". */
  stem?: string;
}

/** Reads "Total (kg)", "North total" and "BM_sort_mean" as labels of summaries, but not "Plot 7 max depth". */
export function parseSummaryLabel(label: string): SummaryLabel | undefined {
  const text = label.toLowerCase().replace(/^[*\s]+|^[\d.]+ ?% *|[*:\s]+$/g, "");
  const [, stem, suffix] = /^(.+)[\s_./-]([a-z]+)$/s.exec(text) ?? [];
  const [, prefix, rest] = /^([a-z]+)(?![\p{L}\d_-])(.*)/su.exec(text) ?? [];
  const word = SUFFIXES.includes(suffix) ? suffix : prefix;
  const statistic = STATISTIC_BY_WORD.get(word);
  // "Standard" alone is a common name for a treatment.
  if (!statistic || (word === "standard" && !/^ (dev|err)/.test(rest))) return undefined;
  const isAlone =
    word === suffix ? /total/.test(word) || /^(grand|overall)$/.test(stem) : /^\.?\s*([([].*)?$/.test(rest);
  const isExplicit = isAlone && (statistic === "sum" || statistic === "mean") && !NAMES.includes(word);
  return { word, statistic, isExplicit, stem: word === suffix ? stem : undefined };
}

/** Flags for `mayBeSummaryLabel`. A main label is one that a block of summaries hardly ever lacks. */
export const MAIN_LABEL = 1;
export const ANY_LABEL = 2;
const SUFFIX = 4;
const IS_PADDING = new Uint8Array(256).map((_, byte) => +(byte <= QUOTE || "*:".includes(String.fromCharCode(byte))));
const HASH_MASK = 0xffff;
/** By the hash of a whole word, and by that of three bytes, which needs no loop. */
const WORD_FLAGS = new Uint8Array(HASH_MASK + 1);
const TRIGRAM_FLAGS = new Uint8Array(HASH_MASK + 1);

function hashTrigram(bytes: number): number {
  return Math.imul(bytes & 0x5f5f5f, 0x9e3779b1) >>> 16;
}

function hashWord(text: DataView, from: number, to: number): number {
  let hash = 0;
  for (; from < to; from++) hash = (hash * 37 + (text.getUint8(from) & 31)) & HASH_MASK;
  return hash;
}

for (const [word, statistic] of STATISTIC_BY_WORD) {
  const text = new DataView(Uint8Array.from(`${word}    `, (letter) => letter.charCodeAt(0)).buffer);
  const isMain = ["sum", "mean", "median"].includes(statistic) && !["all", "media"].includes(word);
  const suffixFlag = SUFFIXES.includes(word) ? SUFFIX : 0;
  WORD_FLAGS[hashWord(text, 0, word.length)] |= ANY_LABEL | (isMain ? MAIN_LABEL : 0) | suffixFlag;
  if (isMain) TRIGRAM_FLAGS[hashTrigram(text.getInt32(0, true))] |= MAIN_LABEL;
  if (suffixFlag) TRIGRAM_FLAGS[hashTrigram(text.getInt32(word.length - 3, true))] |= SUFFIX;
}

/** From the ends of a field alone, without a branch: 0 if it is no main label. Cheap enough for every row. */
export function screenMainLabel(text: DataView, from: number, to: number): number {
  const start = (from + +(text.getUint8(from) === QUOTE)) | 0;
  // A closing quote or a CR. The two together count as padding.
  const end = (to - +(text.getUint8(Math.max(to - 1, 0)) <= QUOTE)) | 0;
  const head = text.getInt32(start, true);
  const tail = text.getInt32(Math.max(end - 3, 0), true);
  const isPadded = (IS_PADDING[head & 0xff] | IS_PADDING[(tail >>> 16) & 0xff]) & +(end - start > 2);
  return (TRIGRAM_FLAGS[hashTrigram(head)] & MAIN_LABEL) | (TRIGRAM_FLAGS[hashTrigram(tail)] & SUFFIX) | isPadded;
}

/** A test of a field's bytes that makes no string. It passes each label of the kind `flag`. */
export function mayBeSummaryLabel(text: DataView, from: number, to: number, flag: number): boolean {
  while (from < to && IS_PADDING[text.getUint8(from)]) from++;
  while (from < to && IS_PADDING[text.getUint8(to - 1)]) to--;
  let firstEnd = from;
  let lastStart = to;
  while (firstEnd < to && isLetter(text.getUint8(firstEnd))) firstEnd++;
  while (lastStart > from && isLetter(text.getUint8(lastStart - 1))) lastStart--;
  // Ids such as "n12" and "sd_3" begin with a word of the list.
  const isId = firstEnd < to && /[\d_-]/.test(String.fromCharCode(text.getUint8(firstEnd)));
  const firstFlags = isId ? 0 : WORD_FLAGS[hashWord(text, from, firstEnd)];
  return ((firstFlags & flag) | (WORD_FLAGS[hashWord(text, lastStart, to)] & SUFFIX)) !== 0;
}

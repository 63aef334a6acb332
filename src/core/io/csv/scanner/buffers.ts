/** Bytes are classified this many at a time, so a buffer needs as much capacity after its content. */
export const STRIDE = 32;
/** Small enough for the bytes and their marks to stay in a core's cache. */
export const BLOCK_BYTES = 256 * 1024;
/** Spare capacity at the end of a list: `listMarks` writes up to six entries too many, and `readWithin` borrows two. */
const SLACK = 16;

interface Buffers {
  /** The block, in three views. */
  words: Int32Array;
  bytes: Uint8Array;
  text: DataView;
  /** Field `f` of row `r` lies between the positions `marks[firstMark[r] + f]` and the next mark, both excluded. */
  marks: Int32Array;
  firstMark: Int32Array;
  /** How many line ends precede each row in the block. */
  linesBefore: Int32Array;
  /** For each row that is taken as data: its index among the rows, its first mark and its line. */
  dataRows: Int32Array;
  dataStarts: Int32Array;
  dataLines: Int32Array;
  /** A bit for each byte that ends a field. Those that are in `specials` too end a row. */
  fieldEnds: Int32Array;
  /** A byte that is in these alone is doubtful: its meaning depends on its neighbours. */
  specials: Int32Array;
  doubtfulStrides: Int32Array;
}

export function allocateBuffers(capacity: number): Buffers {
  const strides = Math.ceil(capacity / STRIDE) + 2;
  const words = new Int32Array((strides * STRIDE) / 4);
  return {
    words,
    bytes: new Uint8Array(words.buffer),
    text: new DataView(words.buffer),
    marks: new Int32Array(capacity + SLACK),
    firstMark: new Int32Array(capacity + SLACK),
    linesBefore: new Int32Array(capacity + SLACK),
    dataRows: new Int32Array(capacity + SLACK),
    dataStarts: new Int32Array(capacity + SLACK),
    dataLines: new Int32Array(capacity + SLACK),
    fieldEnds: new Int32Array(strides),
    specials: new Int32Array(strides),
    doubtfulStrides: new Int32Array(strides),
  };
}

/**
 * The block that this thread scanned last, so a reader must be done with its block before another reads on.
 * Until a row outgrows them these are constants to the compiler, which spares each loop a fifth of its instructions.
 */
export const BUFFERS = allocateBuffers(BLOCK_BYTES);

import { BUFFERS } from "../scanner/buffers";
import { CR, QUOTE, SPACE } from "../scanner/characters";

const PLUS = 43;
const MINUS = 45;
const ZERO = 48;
const LOWER_E = 101;
/** The powers of ten that a double holds exactly. */
const POWERS = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
/** Below this, the rounding errors of reading digits add up to far less than a half. */
const SURE_HEAD = 1e14;

/** The forms in which a number can be written, as flags. */
export const PROVES_MARK = 1;
export const COULD_BE_GROUPED = 2;
export const WITHOUT_MARK = 4;

/** Of a number with three digits after its mark. */
function getForm(text: DataView, first: number, markOffset: number): number {
  return markOffset > first && markOffset - first <= 3 && text.getUint8(first) !== ZERO
    ? COULD_BE_GROUPED
    : PROVES_MARK;
}

/** Cells of the block at hand, to read as numbers. Cell `i` begins after `marks[starts[i] + field]`. */
export class NumberRun {
  starts: Int32Array = new Int32Array(1);
  field = 0;
  values: Float64Array = new Float64Array(1);
  /** The flags above: those that let the run go on, and that of the last number read. */
  forms = PROVES_MARK | COULD_BE_GROUPED | WITHOUT_MARK;
  form = 0;
  mark: number;
  /** The spellings of a missing value that let the run go on, and how many cells have had one. */
  readonly missingSpellings: number[] = [];
  missing = 0;

  constructor(mark: "." | ",") {
    this.mark = mark.charCodeAt(0);
  }
}

/** The bytes of a short cell as one number, so that "NA" is known again without making a string. */
export function packCellBytes(from: number, to: number): number {
  if (to - from > 6) return NaN;
  let spelling = 1;
  for (; from < to; from++) spelling = spelling * 256 + BUFFERS.text.getUint8(from);
  return spelling;
}

function isCachedMissing({ missingSpellings }: NumberRun, from: number, to: number): boolean {
  const spelling = packCellBytes(from, to);
  for (let i = 0; i < missingSpellings.length; i++) if (missingSpellings[i] === spelling) return true;
  return false;
}

/** Four bytes, in which a digit has become its value. */
const readDigitWord = (offset: number): number => BUFFERS.text.getInt32(offset, true) ^ 0x30303030;
/** The high bit of each such byte that is no digit. */
const findNonDigits = (word: number): number => ((word + 0x76767676) | 0 | word) & 0x80808080;

/** The value of four digits, of which the lowest byte is the first. */
function convertDigits(word: number): number {
  const pairs = (Math.imul(word, (10 << 8) + 1) >>> 8) & 0x00ff00ff;
  return Math.imul(pairs, (100 << 16) + 1) >>> 16;
}

/**
 * Most columns have one number of decimals. This reads on while cells have `fraction` of them, up to four, and at most
 * four digits before the mark. Nothing is searched for, so it takes half the time.
 */
function readFixedDecimals(run: NumberRun, index: number, end: number, fraction: number): number {
  const { text, marks } = BUFFERS;
  const { starts, values, forms } = run;
  const field = run.field | 0;
  const mark = run.mark | 0;
  const power = POWERS[fraction] | 0;
  const fractionMask = -1 << (32 - 8 * fraction);
  for (; index < end; index = (index + 1) | 0) {
    const markIndex = (starts[index] + field) | 0;
    const from = (marks[markIndex] + 1) | 0;
    const to = marks[(markIndex + 1) | 0];
    const negative = +(text.getUint8(from) === MINUS);
    const first = (from + negative) | 0;
    const markOffset = (to - fraction - 1) | 0;
    const length = (markOffset - first) | 0;
    if (length < 1 || length > 4 || markOffset < 4 || text.getUint8(markOffset) !== mark) break;
    const whole = readDigitWord((markOffset - 4) | 0) & (-1 << (32 - (length << 3)));
    const decimals = readDigitWord((to - 4) | 0) & fractionMask;
    if ((findNonDigits(whole) | findNonDigits(decimals)) !== 0) break;
    if (((fraction === 3 ? getForm(text, first, markOffset) : PROVES_MARK) & forms) === 0) break;
    const mantissa = (Math.imul(convertDigits(whole), power) + convertDigits(decimals)) | 0;
    values[index] = mantissa / ((power ^ (0 - negative)) + negative);
  }
  return index;
}

/**
 * Reads plainly written numbers straight from bytes, correctly rounded: a sign, digits around one decimal mark and an
 * exponent, perhaps in quotes or spaces. Anything else is NaN, and stops it unless known to be missing. So does a number
 * of another form. The loop is in here because a call for each number would take half as long again.
 */
export function readNumbers(run: NumberRun, index: number, end: number): number {
  const { text, marks } = BUFFERS;
  const { starts, values, forms } = run;
  const field = run.field | 0;
  const mark = run.mark | 0;
  const powers = POWERS;
  let form = 0;
  for (index |= 0; index < end; index = (index + 1) | 0) {
    const markIndex = (starts[index] + field) | 0;
    const from = (marks[markIndex] + 1) | 0;
    const to = marks[(markIndex + 1) | 0];
    const negative = +(text.getUint8(from) === MINUS);
    const first = (from + negative) | 0;
    let offset = first;
    let mantissa = 0;
    let markOffset = -1;
    // Four bytes at a time. The byte after a cell is never a digit.
    for (;;) {
      const word = readDigitWord(offset);
      const notDigits = findNonDigits(word);
      const digits = (32 - Math.clz32(~notDigits & ((notDigits - 1) | 0))) >> 3;
      // In two steps, since a shift by 32 is no shift.
      const half = (16 - (digits << 2)) | 0;
      mantissa = mantissa * powers[digits] + convertDigits((word << half) << half);
      offset = (offset + digits) | 0;
      if (offset >= to) break;
      if (digits === 4) continue;
      if (markOffset >= 0 || text.getUint8(offset) !== mark) break;
      markOffset = offset;
      offset = (offset + 1) | 0;
    }
    const fraction = markOffset < 0 ? 0 : (offset - markOffset - 1) | 0;
    const isBare = offset === to || (offset === to - 1 && text.getUint8(offset) === CR);
    form = markOffset < 0 ? WITHOUT_MARK : isBare && fraction === 3 ? getForm(text, first, markOffset) : PROVES_MARK;
    if (isBare && offset > first && markOffset !== first && mantissa < 2 ** 53 && fraction < 23)
      values[index] = (mantissa / powers[fraction]) * (1 - (negative << 1));
    else {
      run.form = form;
      values[index] = readRest(run, from, to, offset, mantissa, offset - first - +(markOffset >= 0), fraction);
      form = run.form;
      if (Number.isNaN(values[index])) {
        if (!isCachedMissing(run, from, to)) break;
        run.missing++;
        continue;
      }
    }
    if ((form & forms) === 0) break;
    if (fraction > 0 && fraction <= 4 && offset === to) index = readFixedDecimals(run, index + 1, end, fraction) - 1;
  }
  run.form = form;
  return index;
}

/** A number in wrappings, with an exponent or with very many digits. Its digits were read up to `at`. */
function readRest(
  run: NumberRun,
  from: number,
  to: number,
  offset: number,
  mantissa: number,
  digits: number,
  fraction: number,
): number {
  const { text } = BUFFERS;
  if (from >= to) return NaN;
  const opening = text.getUint8(from);
  const closing = text.getUint8(to - 1);
  if (opening <= SPACE || closing <= SPACE) return readTrimmed(run, from, to);
  const second = text.getUint8(from + 1);
  const continuesNumber = (second - ZERO) >>> 0 <= 9 || second === run.mark;
  if (opening === PLUS) return continuesNumber ? readWithin(run, from + 1, to) : NaN;
  if (opening === QUOTE && closing === QUOTE && (continuesNumber || second === MINUS))
    return readWithin(run, from + 1, to - 1);
  if (digits === 0) return NaN;
  const size = scaleDigits(
    text,
    from,
    offset,
    mantissa,
    (offset === to ? 0 : readExponent(text, offset, to)) - fraction,
  );
  return opening === MINUS ? -size : size;
}

function readTrimmed(run: NumberRun, from: number, to: number): number {
  while (from < to && BUFFERS.text.getUint8(from) <= SPACE) from++;
  while (to > from && BUFFERS.text.getUint8(to - 1) <= SPACE) to--;
  return readWithin(run, from, to);
}

const inner = new NumberRun(".");

/** A part of a cell, as a run of its own. */
function readWithin(run: NumberRun, from: number, to: number): number {
  const { marks } = BUFFERS;
  inner.mark = run.mark;
  // The last two marks are spare.
  inner.field = marks.length - 2;
  marks[inner.field] = from - 1;
  marks[inner.field + 1] = to;
  readNumbers(inner, 0, 1);
  run.form = inner.form;
  return inner.values[0];
}

function readExponent(text: DataView, offset: number, to: number): number {
  if ((text.getUint8(offset++) | 32) !== LOWER_E) return NaN;
  const sign = text.getUint8(offset) === MINUS ? -1 : 1;
  if (sign < 0 || text.getUint8(offset) === PLUS) offset++;
  let exponent = offset < to ? 0 : NaN;
  for (; offset < to; offset++) {
    const digit = text.getUint8(offset) - ZERO;
    if (digit < 0 || digit > 9) return NaN;
    exponent = Math.min(exponent * 10 + digit, 1e9);
  }
  return sign * exponent;
}

/** The digits between `from` and `to`, whose value is about `mantissa`, times 10^`exponent`. NaN on overflow. */
function scaleDigits(text: DataView, from: number, to: number, mantissa: number, exponent: number): number {
  if (exponent !== exponent) return NaN;
  if (mantissa < 2 ** 53 && Math.abs(exponent) < POWERS.length) {
    return exponent < 0 ? mantissa / POWERS[-exponent] : mantissa * POWERS[exponent];
  }
  if (mantissa < 1e22 && exponent <= 0 && -exponent < POWERS.length) {
    const quotient = computeLongQuotient(text, to, mantissa, POWERS[-exponent]);
    if (quotient === quotient) return quotient;
  }
  let digits = "";
  for (let offset = from; offset < to; offset++)
    if (text.getUint8(offset) >= ZERO) digits += String.fromCharCode(text.getUint8(offset));
  const value = Number(`${digits}e${exponent}`);
  return value < Infinity ? value : NaN;
}

/**
 * Up to 22 digits over an exact power of ten, in double-double arithmetic: Python and BEAST write 17.
 * NaN when the result is too close to a rounding boundary to be sure of.
 */
function computeLongQuotient(text: DataView, to: number, mantissa: number, divisor: number): number {
  // Only the last digits were lost to rounding, so only they are read again.
  let tail = 0;
  let tailScale = 1;
  while (mantissa >= SURE_HEAD * tailScale) {
    const digit = text.getUint8(--to) - ZERO;
    if (digit < 0) continue;
    tail += digit * tailScale;
    tailScale *= 10;
  }
  const head = Math.floor((mantissa - tail) / tailScale + 0.5);
  const high = head * tailScale;
  const low = computeProductError(head, tailScale, high) + tail;
  const rough = high / divisor;
  const back = rough * divisor;
  const rest = (high - back - computeProductError(rough, divisor, back) + low) / divisor;
  const errorBound = rough * 1e-27;
  return rough + (rest - errorBound) === rough + (rest + errorBound) ? rough + rest : NaN;
}

/** a·b − product, exactly, by Dekker's splitting. */
function computeProductError(a: number, b: number, product: number): number {
  const splitter = 2 ** 27 + 1;
  const aHigh = splitter * a - (splitter * a - a);
  const bHigh = splitter * b - (splitter * b - b);
  return aHigh * bHigh - product + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
}

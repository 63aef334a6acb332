import { LIMITS } from "../../../limits";
import { runInBatches } from "../../../run-in-batches";
import type { BlockReader } from "../scanner/blocks";
import { BUFFERS } from "../scanner/buffers";
import { QUOTE, SPACE } from "../scanner/characters";
import { isMissingLabel } from "./cell";
import { type CellRules, listMissingTexts } from "./cell-rules";
import { decodeField } from "../scanner/field-text";
import type { DataRows } from "./number-column";
import type { NumberRun } from "./plain-number";
import { LineError } from "../../source";

const SLOT_BITS = 11;
const SLOT_SIZE = 32;
// A slot holds a label's id, its length plus 1 (0 matches nothing), its first and last four bytes, and those between.
const ID = 0;
const LENGTH = 1;
const HEAD = 2;
const TAIL = 3;
const MIDDLE = 4;
const SLOT_BYTES = 4 * (SLOT_SIZE - HEAD);
const MIXER = 0x9e3779b1 | 0;

interface LabelRun extends Pick<NumberRun, "starts" | "field"> {
  slots: Int32Array;
  ids: Int32Array;
}

/**
 * Gives cells the ids in their slots. At one whose slot holds another label it stops, puts the cell in the slot,
 * and leaves the slot's offset as the cell's id. Up to eight bytes, no branch depends on a label's length.
 */
function lookUpLabels({ starts, field, slots, ids }: LabelRun, index: number, end: number): number {
  const { text, marks } = BUFFERS;
  for (; index < end; index++) {
    const mark = (starts[index] + field) | 0;
    const from = (marks[mark] + 1) | 0;
    const to = marks[(mark + 1) | 0];
    const length = (to - from) | 0;
    const paddingBytes = (4 - length) & ((length - 4) >> 31);
    const tailOffset = (to - 4 + paddingBytes) | 0;
    // In two steps, since a shift by 32 is no shift.
    const half = paddingBytes << 2;
    const head = (text.getInt32(from, true) << half) << half;
    const tail = (text.getInt32(tailOffset, true) << half) << half;
    let hash = Math.imul(Math.imul(head, MIXER) ^ tail, MIXER);
    for (let offset = (from + 4) | 0; offset < tailOffset; offset += 4)
      hash = Math.imul(hash ^ text.getInt32(offset, true), MIXER);
    const slot = (((hash >>> (32 - SLOT_BITS)) + length) & ((1 << SLOT_BITS) - 1)) * SLOT_SIZE;
    let difference = (slots[slot + LENGTH] ^ (length + 1)) | (slots[slot + HEAD] ^ head) | (slots[slot + TAIL] ^ tail);
    for (let offset = (from + 4) | 0, word = slot + MIDDLE; offset < tailOffset && difference === 0; offset += 4)
      difference = slots[word++] ^ text.getInt32(offset, true);
    ids[index] = difference === 0 ? slots[slot + ID] : slot;
    if (difference === 0) continue;
    slots[slot + LENGTH] = length <= SLOT_BYTES ? length + 1 : 0;
    slots[slot + HEAD] = head;
    slots[slot + TAIL] = tail;
    for (let offset = from + 4, word = slot + MIDDLE; offset < tailOffset && length <= SLOT_BYTES; offset += 4)
      slots[word++] = text.getInt32(offset, true);
    break;
  }
  return index;
}

export interface LabelColumnPlan {
  field: number;
  title: string;
  /** The spelling that each other spelling of a label is read as. */
  aliases?: Map<string, string>;
  readsNaAsLabel?: boolean;
}

export interface LabelEntry {
  label: string;
  isMissing: boolean;
  /** Of its first cell. */
  line: number;
  isQuoted: boolean;
}

/** Numbers one column's labels, under the user's rules. */
export class LabelDictionary {
  /** By id. */
  readonly entries: LabelEntry[] = [];
  private readonly ids = new Map<string, number>();
  private readonly missingTexts: string[];

  constructor(
    protected readonly plan: LabelColumnPlan,
    rules: CellRules,
  ) {
    this.missingTexts = listMissingTexts(rules);
  }

  getLabelId(cellText: string, isQuoted: boolean, line: number): number {
    const text = cellText.normalize();
    const label = this.plan.aliases?.get(text) ?? text;
    const isNaLabel = label === "NA" && (isQuoted || this.plan.readsNaAsLabel === true);
    const isMissing = this.missingTexts.includes(label) || (isMissingLabel(label) && !isNaLabel);
    const key = isMissing ? `\0${label}` : label;
    let id = this.ids.get(key);
    if (id === undefined) this.ids.set(key, (id = this.entries.push({ label, isMissing, line, isQuoted }) - 1));
    return id;
  }
}

/** Reads one column's cells as labels. A recent label is recognised by its bytes, and makes no string. */
export class LabelColumn extends LabelDictionary {
  private readonly slots = new Int32Array(SLOT_SIZE << SLOT_BITS);

  constructor(
    plan: LabelColumnPlan,
    rules: CellRules,
    private readonly block: BlockReader,
  ) {
    super(plan, rules);
  }

  /** Gives each row its label's index in `entries`. */
  read({ starts, lines, size }: DataRows, ids: Int32Array): void {
    const { slots } = this;
    const { field } = this.plan;
    const { marks } = BUFFERS;
    const run = { starts, field, slots, ids };
    for (let index = 0; (index = runInBatches(lookUpLabels, run, index, size)) < size; index++) {
      const slot = ids[index];
      const mark = starts[index] + field;
      ids[index] = slots[slot + ID] = this.getId(marks[mark] + 1, marks[mark + 1], lines[index]);
    }
  }

  private getId(from: number, to: number, line: number): number {
    if (to - from > LIMITS.labelBytes) {
      throw new LineError(
        this.block.source.name,
        line,
        `a label is over ${LIMITS.labelBytes} bytes long. Is this the right column?`,
      );
    }
    const text = decodeField(this.block, from, to);
    while (from < to && BUFFERS.bytes[from] <= SPACE) from++;
    return this.getLabelId(text, BUFFERS.bytes[from] === QUOTE, line);
  }
}

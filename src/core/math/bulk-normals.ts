import type { Random } from "./random";

const LAYER_COUNT = 256;
const TAIL_START = 3.6541528853610088;
const LAYER_AREA = 0.004928673233974655;

const computeKernel = (x: number): number => Math.exp((-x * x) / 2);

/** The right edge of each layer, from the base to the apex. The base's is that of a rectangle with its area. */
function computeLayerEdges(): Float64Array {
  const edges = new Float64Array(LAYER_COUNT + 1);
  edges.set([LAYER_AREA / computeKernel(TAIL_START), TAIL_START]);
  for (let layer = 2; layer < LAYER_COUNT; layer++) {
    edges[layer] = Math.sqrt(-2 * Math.log(LAYER_AREA / edges[layer - 1] + computeKernel(edges[layer - 1])));
  }
  return edges;
}

const EDGES = computeLayerEdges();
const HEIGHTS = EDGES.map(computeKernel);

const BATCH_SIZE = 256;

const getPosition = (word: number): number => ((word >> 8) + 0.5) * 2 ** -23 * EDGES[word & (LAYER_COUNT - 1)];

/**
 * Standard normal variates by the array, for samplers that need millions: Marsaglia and Tsang's (2000) ziggurat on
 * Blackman and Vigna's xoshiro128**. A word gives 8 bits to the layer and the other 24 to the position.
 */
export class BulkNormalGenerator {
  private readonly state: Int32Array;
  private readonly words = new Int32Array(BATCH_SIZE);
  private wordIndex = 0;

  /** `random` only gives the seed. */
  constructor(random: Random) {
    this.state = new Int32Array(4).map(() => random.uniform() * 2 ** 32);
    this.refillWords();
  }

  /** Strictly between 0 and 1. */
  drawUniform(): number {
    return (this.drawWord() + 0.5) * 2 ** -32 + 0.5;
  }

  fillArray(target: Float64Array): void {
    for (let index = 0; (index = this.fillFromBatch(target, index)) < target.length;) {
      const word = this.drawWord();
      const layer = word & (LAYER_COUNT - 1);
      target[index] = getPosition(word);
      if (Math.abs(target[index]) < EDGES[layer + 1] || this.acceptOuterPoint(target, index, layer)) index++;
    }
  }

  /** Fills `target` from index `from` while the batch has words that are accepted at once. Returns the next index. */
  private fillFromBatch(target: Float64Array, from: number): number {
    const { words } = this;
    const offset = this.wordIndex - from;
    const end = Math.min(target.length, BATCH_SIZE - offset);
    let index = from;
    for (; index < end; index++) {
      const word = words[index + offset];
      const x = getPosition(word);
      if (Math.abs(x) >= EDGES[(word & (LAYER_COUNT - 1)) + 1]) break;
      target[index] = x;
    }
    this.wordIndex = index + offset;
    return index;
  }

  /** Tests `target[index]` against the density. In the base layer it is replaced by a draw from the tail. */
  private acceptOuterPoint(target: Float64Array, index: number, layer: number): boolean {
    if (layer > 0) {
      return HEIGHTS[layer] + this.drawUniform() * (HEIGHTS[layer + 1] - HEIGHTS[layer]) < computeKernel(target[index]);
    }
    let excess: number;
    do excess = -Math.log(this.drawUniform()) / TAIL_START;
    while (this.drawUniform() > computeKernel(excess));
    target[index] = Math.sign(target[index]) * (TAIL_START + excess);
    return true;
  }

  private drawWord(): number {
    if (this.wordIndex === BATCH_SIZE) this.refillWords();
    return this.words[this.wordIndex++];
  }

  private refillWords(): void {
    const { state, words } = this;
    let s0 = state[0];
    let s1 = state[1];
    let s2 = state[2];
    let s3 = state[3];
    for (let index = 0; index < BATCH_SIZE; index++) {
      const scrambled = Math.imul(s1, 5);
      words[index] = Math.imul((scrambled << 7) | (scrambled >>> 25), 9);
      const shifted = s1 << 9;
      s2 ^= s0;
      s3 ^= s1;
      s1 ^= s2;
      s0 ^= s3;
      s2 ^= shifted;
      s3 = (s3 << 11) | (s3 >>> 21);
    }
    state[0] = s0;
    state[1] = s1;
    state[2] = s2;
    state[3] = s3;
    this.wordIndex = 0;
  }
}

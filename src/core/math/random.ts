import gamma from "@stdlib/random/base/gamma";
import ziggurat from "@stdlib/random/base/improved-ziggurat";
import mt19937 from "@stdlib/random/base/mt19937";

export interface Random {
  /** Strictly between 0 and 1. */
  uniform(): number;
  normal(): number;
  /** A generator of gamma variates with this shape and scale 1. */
  gamma(shape: number): () => number;
}

/** The stream that simulated data come from. Chains use their own number, from 1. */
export const DATA_STREAM = 0;

const BATCH = 64;

function refillBatch(batch: Float64Array, generate: () => number): void {
  for (let i = 0; i < BATCH; i++) batch[i] = generate();
}

/** Keeps stdlib's generators out of the samplers' loops, which then compile in a fraction of the time. */
function createBatchedGenerator(generate: () => number): () => number {
  const batch = new Float64Array(BATCH);
  let used = BATCH;
  return () => {
    if (used === BATCH) {
      refillBatch(batch, generate);
      used = 0;
    }
    return batch[used++];
  };
}

/**
 * One stream of the seed. Every generator takes its uniforms from it,
 * because two stdlib generators that are given one seed would consume the same ones.
 */
export function createRandomStream(seed: number, stream: number): Random {
  const word = mt19937.factory({ seed: new Uint32Array([seed, stream]) });
  const uniform = (): number => (word() + 0.5) / 2 ** 32;
  // stdlib's declarations ask for a PRNG object; its code only calls the function.
  const options = { prng: uniform as typeof word };
  return {
    uniform,
    normal: createBatchedGenerator(ziggurat.factory(options)),
    gamma: (shape) => createBatchedGenerator(gamma.factory(shape, 1, options)),
  };
}

/** A generator of Student-t variates. */
export function createStudentGenerator(random: Random, degrees: number): () => number {
  const halfChiSquare = random.gamma(degrees / 2);
  return () => random.normal() * Math.sqrt(degrees / (2 * halfChiSquare()));
}

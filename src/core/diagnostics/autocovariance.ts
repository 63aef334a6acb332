import FFT from "fft.js";

/** Several centred chains of one length, end to end. */
export interface Series {
  values: Float64Array;
  chains: number;
  length: number;
}

/** Direct sums come this many lags at a time, so that each value is loaded once. More would not fit in registers. */
export const LAG_BLOCK = 6;
const lagSums = new Float64Array(LAG_BLOCK);

/** The autocovariances at the `LAG_BLOCK` lags from `firstLag`, averaged over chains, with divisor `length`. */
export function computeDirectAutocovariances({ values, chains, length }: Series, firstLag: number): number[] {
  const sums = lagSums.fill(0);
  for (let chain = 0; chain < chains; chain++) {
    addLagProducts(values, chain * length, (chain + 1) * length, firstLag, sums);
  }
  const autocovariances: number[] = [];
  for (let lag = 0; lag < LAG_BLOCK; lag++) autocovariances.push(sums[lag] / (chains * length));
  return autocovariances;
}

/** `computeDirectAutocovariances` of a series that is 1 at `indices` and 0 elsewhere, and is not centered on `means`. */
export function computeIndicatorAutocovariances(
  { values, chains, length }: Series,
  indices: Int32Array,
  means: Float64Array,
  firstLag: number,
): number[] {
  const sums = lagSums;
  sums.fill(0);
  for (let i = 0; i < indices.length; i++) {
    const chainEnd = Math.min(Math.floor(indices[i] / length) + 1, chains) * length;
    const start = indices[i] + firstLag;
    const count = Math.min(chainEnd - start, LAG_BLOCK);
    for (let k = 0; k < count; k++) sums[k] += values[start + k];
  }
  // Σ (xᵢ − m)(xᵢ₊ₖ − m) = Σ xᵢxᵢ₊ₖ + m (the sum of the first k and of the last k values) − (length + k) m².
  for (let chain = 0; chain < chains; chain++) {
    const center = means[chain];
    let endSum = 0;
    for (let lag = 0; lag < Math.min(firstLag + LAG_BLOCK, length); lag++) {
      if (lag >= firstLag) sums[lag - firstLag] += center * (endSum - (length + lag) * center);
      endSum += values[chain * length + lag] + values[(chain + 1) * length - 1 - lag];
    }
  }
  return Array.from(sums, (total) => total / (chains * length));
}

function addLagProducts(x: Float64Array, start: number, end: number, lag: number, sums: Float64Array): void {
  // prettier-ignore
  let s0 = 0, s1 = 0, s2 = 0, s3 = 0, s4 = 0, s5 = 0;
  // A window of the earlier values slides along; before the chain's start they count as 0.
  // prettier-ignore
  let p1 = 0, p2 = 0, p3 = 0, p4 = 0, p5 = 0;
  for (let i = start + lag; i < end; i++) {
    const value = x[i];
    const p0 = x[i - lag];
    s0 += value * p0;
    s1 += value * p1;
    s2 += value * p2;
    s3 += value * p3;
    s4 += value * p4;
    s5 += value * p5;
    p5 = p4;
    p4 = p3;
    p3 = p2;
    p2 = p1;
    p1 = p0;
  }
  sums[0] += s0;
  sums[1] += s1;
  sums[2] += s2;
  sums[3] += s3;
  sums[4] += s4;
  sums[5] += s5;
}

interface FftPlan {
  fft: FFT;
  block: Float64Array;
  spectra: [Float64Array, Float64Array];
  cross: Float64Array;
}

const fftPlans = new Map<number, FftPlan>();

function getFftPlan(size: number): FftPlan {
  const allocateComplex = (): Float64Array => new Float64Array(2 * size);
  const plan = fftPlans.get(size) ?? {
    fft: new FFT(size),
    block: allocateComplex(),
    spectra: [allocateComplex(), allocateComplex()],
    cross: allocateComplex(),
  };
  if (size <= 1 << 16) fftPlans.set(size, plan);
  return plan;
}

/**
 * The first `lags` autocovariances, a power of two, of an even number of chains.
 * Blocks of that length are transformed, not whole chains, so the work stays in the cache.
 * Two chains share one transform, as its real and imaginary parts.
 */
export function computeFftAutocovariances({ values, chains, length }: Series, lags: number): Float64Array {
  const { fft, block, spectra, cross } = getFftPlan(2 * lags);
  let [current, previous] = spectra;
  cross.fill(0);
  for (let chain = 0; chain < chains; chain += 2) {
    previous.fill(0);
    for (let from = 0; from < length; from += lags) {
      interleave(values, chain * length + from, length, Math.min(lags, length - from), block);
      fft.transform(current, block);
      addCrossSpectrum(previous, current, cross);
      [current, previous] = [previous, current];
    }
  }
  fft.inverseTransform(current, cross);
  const autocovariances = new Float64Array(lags);
  for (let lag = 0; lag < lags; lag++) autocovariances[lag] = current[2 * lag] / (chains * length);
  return autocovariances;
}

function interleave(values: Float64Array, start: number, chainOffset: number, size: number, block: Float64Array): void {
  for (let i = 0; i < size; i++) {
    block[2 * i] = values[start + i];
    block[2 * i + 1] = values[start + chainOffset + i];
  }
  block.fill(0, 2 * size);
}

/** Adds the products within the current block, and those that reach into it from the block before. */
function addCrossSpectrum(previous: Float64Array, current: Float64Array, cross: Float64Array): void {
  // A shift by half the transform's length flips the sign of every second frequency.
  for (let i = 0, sign = 1; i < cross.length; i += 2, sign = -sign) {
    const re = current[i];
    const im = current[i + 1];
    cross[i] += re * re + im * im + sign * (previous[i] * re + previous[i + 1] * im);
    cross[i + 1] += sign * (previous[i] * im - previous[i + 1] * re);
  }
}

/** One chain's autocovariances at lags 0 to `lastLag`, about its own mean `center`, in units of `scale`². */
export function computeAutocovariances(chain: Float64Array, center: number, scale: number, lastLag: number): number[] {
  const values = new Float64Array(chain.length);
  for (let i = 0; i < chain.length; i++) values[i] = (chain[i] - center) / scale;
  const result: number[] = [];
  while (result.length <= lastLag) {
    result.push(...computeDirectAutocovariances({ values, chains: 1, length: chain.length }, result.length));
  }
  return result.slice(0, lastLag + 1);
}

/** The sufficient statistics of the normal model. */
export interface Statistics {
  n: number;
  mean: number;
  /** The sum of squared deviations from the mean. */
  sumSquaredDeviations: number;
}

export function computeSampleSd({ n, sumSquaredDeviations }: Statistics): number {
  return Math.sqrt(sumSquaredDeviations / (n - 1));
}

export function poolStatistics(groups: Statistics[]): Statistics {
  return groups.reduce((a, b) => {
    const [n, meanDifference] = [a.n + b.n, b.mean - a.mean];
    return {
      n,
      mean: a.mean + (meanDifference * b.n) / n,
      sumSquaredDeviations:
        a.sumSquaredDeviations + b.sumSquaredDeviations + (meanDifference * meanDifference * a.n * b.n) / n,
    };
  });
}

/** The statistics of as many independent rows as these are worth, with the same mean and sd. */
export function weightStatistics({ n, mean, sumSquaredDeviations }: Statistics, weight: number = 1): Statistics {
  return weight === 1
    ? { n, mean, sumSquaredDeviations }
    : { n: n * weight, mean, sumSquaredDeviations: (sumSquaredDeviations * (n * weight - 1)) / (n - 1) };
}

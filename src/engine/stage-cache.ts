/** The last result of one stage. A failed or cancelled computation leaves the previous result in place. */
export class StageCache {
  private cached?: { key: string; value: unknown };

  /** `inputs` must be all that `compute` depends on. */
  async get<T>(inputs: unknown, compute: () => Promise<T>): Promise<T> {
    const key = JSON.stringify(inputs);
    if (this.cached?.key !== key) this.cached = { key, value: await compute() };
    return this.cached.value as T;
  }
}

export interface ProgressUpdate {
  /** "Reading data.csv". */
  activity: string;
  /** From 0 to 1. */
  share: number;
}

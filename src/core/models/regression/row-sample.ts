import { concatenateFrames } from "../../data/concatenate-frames";
import type { DataFrame } from "../../data/data-frame";
import { selectRows } from "../../data/frame-operations";
import { range, sum } from "../../math/arrays";

/** The most rows that are kept for plots and checks. */
export const SAMPLE_SIZE = 5000;

/** Up to this size, each chunk of a file keeps a full sample. */
const FULLY_SAMPLED_BYTES = 2 ** 24;

const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** One row from each of `count` equal strata, at offsets that no period in the data can match. */
function listSampledRows(rowCount: number, count: number): number[] {
  const rows: number[] = [];
  for (let stratum = 0, start = 0; stratum < count; stratum++) {
    const end = Math.floor(((stratum + 1) * rowCount) / count);
    rows.push(start + Math.floor(((stratum * GOLDEN_RATIO + rowCount / Math.PI) % 1) * (end - start)));
    start = end;
  }
  return rows;
}

export function sampleRows(frame: DataFrame, size: number): DataFrame {
  return selectRows(frame, listSampledRows(frame.rowCount, Math.min(size, frame.rowCount)));
}

/** The rows that each chunk of a file keeps, so that all chunks together keep a bounded number. */
export function getChunkSampleSize(fileBytes: number): number {
  return Math.ceil(SAMPLE_SIZE * Math.min(1, FULLY_SAMPLED_BYTES / fileBytes));
}

/** Each sample contributes in proportion to the `rowCount` that it stands for. */
export function mergeSamples(parts: { sample: DataFrame; rowCount: number; lineOffset: number }[]): DataFrame {
  const samplesPerRow = SAMPLE_SIZE / sum(parts.map(({ rowCount }) => rowCount));
  let rowOffset = 0;
  return concatenateFrames(
    parts.map(({ sample, rowCount, lineOffset }) => {
      const start = Math.round(rowOffset * samplesPerRow);
      rowOffset += rowCount;
      return { value: sampleRows(sample, Math.round(rowOffset * samplesPerRow) - start), lineOffset };
    }),
  );
}

interface SampledRows {
  sample: DataFrame;
  extremeRows: DataFrame;
}

/** The rows with extreme values that the sample lacks. */
export function selectUnsampledExtremes({ sample, extremeRows }: SampledRows): DataFrame {
  const rows = range(extremeRows.rowCount).filter((row) => !sample.sourceLines.includes(extremeRows.sourceLines[row]));
  return selectRows(extremeRows, rows);
}

/** The sample and, if that is not the whole table, the rows with extreme values. */
export function getPlottedRows(data: SampledRows): DataFrame {
  return concatenateFrames([data.sample, selectUnsampledExtremes(data)].map((value) => ({ value, lineOffset: 0 })));
}

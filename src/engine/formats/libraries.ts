// A bundle of its own, which `loadLibraries` loads on first use.
export { unzipSync } from "fflate/browser";
export { parquetMetadata, parquetSchema } from "hyparquet/src/metadata.js";
export { readColumn } from "hyparquet/src/column.js";
export { DEFAULT_PARSERS } from "hyparquet/src/convert.js";
export { compressors } from "hyparquet-compressors";

const MEGABYTE = 2 ** 20;

/** Past these we refuse at once, rather than run out of memory or time. `docs/files.md` states them. */
export const LIMITS = {
  /** Numbers held as draws, over all chains and quantities. */
  storedValues: 250_000_000,
  /** Draws of one quantity, over all chains. */
  drawsPerQuantity: 20_000_000,
  /** Steps of a sampler, over all chains and groups, thinned ones included. */
  samplerSteps: 2_000_000_000,
  chains: 256,
  groups: 500,
  /** Groups among which all pairs are compared. */
  pairedGroups: 30,
  columns: 1_000_000,
  rowBytes: 16 * MEGABYTE,
  /** A JSON document, a workbook or one of its sheets, unpacked. Each is held in memory. */
  documentBytes: 256 * MEGABYTE,
  /** Rows times columns of a sheet, from A1 to its last filled row and column. */
  sheetCells: 100_000_000,
  /** Different keys among JSON records. */
  recordKeys: 2_000,
  /** One column of a Parquet row group, unpacked. */
  columnChunkBytes: 1024 * MEGABYTE,
  /** An unpacked or converted input, which is written to the temporary directory. */
  temporaryFileBytes: 16_384 * MEGABYTE,
  /** The longest cell that is read as a name or label. */
  labelBytes: 10_000,
  /** Rows held in memory, for the Student-t model. */
  heldRows: 2_000_000,
  /** Rows times columns of a data frame that is held in memory. */
  heldCells: 30_000_000,
  factorLevels: 100_000,
  /** Rows under `sum(...)` in a typed log density, which is evaluated at every grid point. */
  summedRows: 20_000,
  /** Fixed coefficients of a formula model. */
  coefficients: 500,
  /** Effects of one unit in one random term, and of all units in all. */
  randomTermColumns: 10,
  randomEffects: 20_000,
  /** Rows times columns of the design of a formula model that is sampled. */
  designValues: 50_000_000,
  /** Levels of an ordinal response. */
  categories: 30,
  /** Rows of a model that is cross-validated, and its distinct rows times its draws. */
  looRows: 1_000_000,
  looPairs: 5_000_000_000,
  comparedRuns: 8,
  expressionLength: 2_000,
  /** Numbers held as draws in an exported page. */
  exportedValues: 5_000_000,
} as const;

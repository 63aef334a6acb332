import type { DialectSpec, SamplingSpec, SummarySpec, TableSpec } from "./analysis-spec";
import type { AnalysisRequest } from "./request";
import type { RequestReader } from "./request-reader";

// The parts that every kind of analysis reads alike.

export function readDialectSpec(reader: RequestReader): DialectSpec {
  return {
    separator: reader.take("separator"),
    decimal: reader.take("decimal"),
    header: reader.take("header"),
    encoding: reader.take("encoding"),
  };
}

/** A table with all its rows. */
export function readWholeTableSpec(reader: RequestReader, file: string): TableSpec {
  return {
    file,
    sheet: reader.take("sheet"),
    before: reader.take("before"),
    ...readDialectSpec(reader),
    missing: reader.take("missing"),
    labelCase: reader.take("labelCase"),
    percent: reader.take("percent"),
  };
}

export function readTableSpec(reader: RequestReader, file: string): TableSpec {
  return { ...readWholeTableSpec(reader, file), rows: reader.take("rows"), where: reader.take("where") };
}

export function readSamplingSpec(reader: RequestReader): SamplingSpec {
  return {
    chains: reader.take("chains"),
    draws: reader.take("draws"),
    burnIn: reader.take("burnIn"),
    thin: reader.take("thin"),
    seed: reader.take("seed"),
  };
}

/** Whether the request's model has rows, or its files may hold their log-likelihood. */
export function canCrossValidate({ summaries, summaryTable, counts, logDensity }: AnalysisRequest): boolean {
  return (summaries ?? summaryTable ?? counts ?? logDensity) === undefined;
}

/** With `distanceError`, the answer is a ratio, to which a threshold in the data's units does not apply. */
export function readSummarySpec(reader: RequestReader, distanceError?: string): SummarySpec {
  const takeDistance = (field: "threshold" | "relevant"): number | undefined =>
    reader.takeIf(distanceError === undefined, field, distanceError ?? "");
  return {
    burnIn: reader.take("burnIn"),
    excludeChains: reader.take("excludeChains") ?? [],
    level: reader.take("level"),
    loo: reader.takeIf(
      canCrossValidate(reader.request),
      "loo",
      "needs the likelihood of each row, which summary statistics, totals and a log density do not give",
    ),
    comparison: {},
    derive: reader.take("derive") ?? [],
    decision: {
      threshold: takeDistance("threshold"),
      relevant: takeDistance("relevant"),
      guarantee: reader.take("guarantee"),
      perQuantity: reader.take("decisions") ?? [],
    },
  };
}

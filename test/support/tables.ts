import { expect } from "vitest";
import { getColumn, getChainDraws } from "../../src/core/draws/draws";
import { appendRows } from "../../src/core/io/draws/draws-table";
import { readHead } from "../../src/core/io/draws/head";
import { filterDraws } from "../../src/core/io/draws/filter-draws";
import { assembleTables, openTable } from "../../src/core/io/draws/read-draws";
import { InputError } from "../../src/core/errors";
import { range } from "../../src/core/math/arrays";
import { parseRequest } from "../../src/core/spec/parse-request";
import { scanNthChunk } from "../../src/core/io/csv/chunks";
import { findLayout } from "../../src/core/io/csv/structure/layout";
import { copyFrame } from "../../src/core/data/concatenate-frames";
import { readFrame } from "../../src/core/io/csv/read-frame";
import { getLayoutHints } from "../../src/engine/table-files";
import { readTable } from "../../src/core/io/csv/read-table";
import { createMemorySource } from "../../src/core/io/source";

export function createTestSource(content, name = "t.csv") {
  return createMemorySource(name, typeof content === "string" ? new TextEncoder().encode(content) : content);
}

export function detectTestLayout(content, hints = {}) {
  return findLayout(createTestSource(content), { asked: [], ...hints });
}

/** Reads a table as the engine does, on one thread, holding every value. */
export async function readTestTable(content, { chunkBytes, ...selection } = {}) {
  const source = createTestSource(content);
  const layout = findLayout(source, getLayoutHints(selection));
  const run = (job, count) => Promise.resolve(range(count).map((index) => scanNthChunk(source, job, index)));
  return readTable(source, layout, { retainValues: true, ...selection }, run, chunkBytes);
}

/** Reads columns, given as `{ name: type }`, into a data frame on one thread. */
export function readTestFrame(content, types, { chunkBytes, where, rows, censored, ...hints } = {}) {
  const source = createTestSource(content);
  const layout = findLayout(source, { asked: Object.keys(types), ...hints });
  const columns = Object.entries(types).map(([name, type]) => ({ name, type, allowsCensored: name === censored }));
  const run = (job, count) => Promise.resolve(range(count).map((index) => scanNthChunk(source, job, index, copyFrame)));
  return readFrame(source, layout, { columns, where, rows }, run, chunkBytes);
}

/** The values of one column: by default the one named y. */
export async function readColumnValues(content, options = {}) {
  const { groups } = await readTestTable(content, { columns: ["y"], ...options });
  return [...groups[0].values];
}

/** The error with which some work is refused, which must be one meant for the user. */
export async function captureInputError(work) {
  const error = await Promise.resolve()
    .then(work)
    .then(
      (result) => ({ accepted: result }),
      (thrown) => thrown,
    );
  expect(error).toBeInstanceOf(InputError);
  return error;
}

export function createTestRequest(options = {}) {
  return parseRequest({ chainFiles: ["t.csv"], ...options });
}

export function readDrawsTable(content, { name = "t.csv", index, settled = true, ...options } = {}) {
  const source = createTestSource(content, name);
  const table = openTable(name, source, { ...readHead(source), index }, createTestRequest(options));
  return appendRows(table, source, { settled, files: 1 });
}

/** Reads one file's content, or several by name, as a run. */
export function inspectFiles(files, { index, settled, ...options } = {}) {
  const named = typeof files === "string" || files instanceof Uint8Array ? { "t.csv": files } : files;
  const tables = Object.entries(named).map(([name, text]) =>
    readDrawsTable(text, { name, index, settled, ...options }),
  );
  const { draws, findings } = assembleTables(tables);
  return {
    ...simplifyDraws(filterDraws(draws, createTestRequest(options))),
    findings,
    codes: findings.map(({ code }) => code),
  };
}

/** Draws in a form that is easy to compare. */
export function simplifyDraws(draws) {
  const getChains = (quantity) => draws.chains.map((chain) => [...getChainDraws(chain, quantity)]);
  return {
    draws,
    names: draws.quantities.filter(({ role, hidden = role === "sampler" }) => !hidden).map(({ name }) => name),
    values: Object.fromEntries(draws.quantities.map((quantity) => [quantity.name, getChains(quantity)])),
    burnIn: draws.chains.map((chain) => chain.burnIn),
    lines: draws.chains.map((chain) => [...getColumn(chain, draws.lineColumn ?? 0)]),
  };
}

import * as vscode from "vscode";
import { InputError } from "../../core/errors";
import type { RequestInput } from "../../core/spec/request";
import { getBaseName } from "../../core/text/text";
import { collectInMemoryFiles, convertUriToPath } from "../documents";
import { escapeIconSyntax } from "../error-reporting";
import { type Invocation, resolveFileUri } from "./target";

/** Asks which of two files is the earlier one, and offers the older first. */
async function pickOrder(uris: vscode.Uri[]): Promise<{ before: string; file: string } | undefined> {
  const [first, second] = await Promise.all(uris.map((uri) => vscode.workspace.fs.stat(uri)));
  const paths = (first.mtime <= second.mtime ? uris : uris.toReversed()).map(convertUriToPath);
  const items = [paths, paths.toReversed()].map(([before, file]) => ({
    label: escapeIconSyntax(`Before: ${vscode.workspace.asRelativePath(before)}`),
    description: escapeIconSyntax(`After: ${vscode.workspace.asRelativePath(file)}`),
    value: { before, file },
  }));
  return (await vscode.window.showQuickPick(items, { title: "Compare benchmarks: which results came first?" }))?.value;
}

/** Compares the benchmarks of one file with each other, or those of two selected files as before and after. */
export async function chooseBenchmarks(invocation: Invocation): Promise<RequestInput | undefined> {
  const uris = invocation.explorerSelection ?? [];
  if (uris.length > 2)
    throw new InputError("Select one file of benchmark results, or two to compare as before and after.");
  const uri = uris.length === 2 ? undefined : await resolveFileUri(invocation);
  const files = uris.length === 2 ? await pickOrder(uris) : uri && { file: convertUriToPath(uri) };
  if (!files) return undefined;
  const contents = await collectInMemoryFiles(Object.values(files));
  const request: RequestInput = await invocation.worker.call("applyFormatDefaults", files, contents);
  if (request.by ?? request.summaryTable) return request;
  throw new InputError(
    `${getBaseName(files.file)} is not the JSON output of hyperfine, Google Benchmark, JMH or pytest-benchmark. For a table, choose Analyze Column.`,
  );
}

import * as vscode from "vscode";
import { InputError } from "../../core/errors";
import type { Digest } from "../../core/results/digest";
import type { AnalysisRequest, RequestInput } from "../../core/spec/request";
import { listRequestPaths } from "../../core/spec/saved";
import { formatList } from "../../core/text/text";
import { WorkerClient } from "../../engine/worker-client";
import { collectInMemoryFiles, getEditorEncoding } from "../documents";
import { completeRequest, resolveWorkspacePath } from "../requests";
import { createConfirmation } from "./confirmation";

/** A read-only tool for language models. `package.json` declares its name and its input. */
interface AgentTool<Input> {
  invocationMessage: string;
  listPaths(input: Input, worker: WorkerClient): string[] | Promise<string[]>;
  execute(input: Input, worker: WorkerClient): Promise<unknown>;
}

async function loadDigest(request: AnalysisRequest, worker: WorkerClient): Promise<Digest> {
  const contents = await collectInMemoryFiles(listRequestPaths(request));
  const decoded = { ...request, encoding: request.encoding ?? getEditorEncoding(request.file)?.encoding };
  await worker.call("load", decoded, { contents });
  return worker.call("createDigest", decoded);
}

const analyzeTable: AgentTool<RequestInput> = {
  invocationMessage: "Analyzing the table",
  listPaths: (input) => listRequestPaths(completeRequest(input)),
  async execute(input, worker) {
    const request = completeRequest(input);
    const contents = await collectInMemoryFiles(listRequestPaths(request));
    return loadDigest(completeRequest(await worker.call("applyFormatDefaults", request, contents)), worker);
  },
};

const inspectChains: AgentTool<RequestInput> = {
  ...analyzeTable,
  invocationMessage: "Inspecting the chains",
  async execute(input, worker) {
    const request = completeRequest(input);
    const digest = await loadDigest(request, worker);
    const paths = listRequestPaths(request);
    // One chain may look converged when the run is not.
    const siblings = paths.length === 1 ? await worker.call("listSiblingFiles", paths[0]) : [];
    if (siblings.length > 1)
      digest.notes.push(
        `Only one file was read. If these are one run, give all in chainFiles: ${formatList(siblings)}.`,
      );
    return digest;
  },
};

const compareRuns: AgentTool<{ runs: string[]; commonRows?: boolean }> = {
  invocationMessage: "Comparing the runs",
  async listPaths({ runs }, worker) {
    const sources = runs.map(resolveWorkspacePath);
    // A saved analysis names further files. An error would quote one before the confirmation, so `execute` reports it.
    const opened = await worker.call("openRuns", sources).catch(() => undefined);
    return [...sources, ...(opened?.request.runs.flatMap(({ request }) => listRequestPaths(request)) ?? [])];
  },
  async execute({ runs, commonRows }, worker) {
    const saved = await worker.call("openUnchangedRuns", runs.map(resolveWorkspacePath));
    return worker.call("createComparisonDigest", { ...saved, commonRows: commonRows ?? saved.commonRows });
  },
};

/** Adds to an error the inputs that resolve it, which the editor would offer as buttons. */
function describeChoices(error: unknown): unknown {
  if (!(error instanceof InputError) || error.choices.length === 0) return error;
  const choices = error.choices.map(({ label, change }) => `${JSON.stringify(change)}: ${label}`);
  return new Error([error.message, "Call again with one of these added to the input:", ...choices].join("\n"));
}

/** Gives `task` a worker of its own, which ends with it or on cancellation. */
async function runInWorker<Result>(
  token: vscode.CancellationToken,
  task: (worker: WorkerClient) => Result | Promise<Result>,
): Promise<Result> {
  const worker = new WorkerClient();
  const cancellationListener = token.onCancellationRequested(() => worker.close());
  try {
    return await task(worker);
  } catch (error) {
    throw token.isCancellationRequested ? new vscode.CancellationError() : describeChoices(error);
  } finally {
    cancellationListener.dispose();
    worker.close();
  }
}

function registerTool<Input>(name: string, tool: AgentTool<Input>): vscode.Disposable {
  return vscode.lm.registerTool<Input>(`posteriorLens_${name}`, {
    prepareInvocation: async ({ input }, token) => ({
      invocationMessage: tool.invocationMessage,
      confirmationMessages: createConfirmation(await runInWorker(token, (worker) => tool.listPaths(input, worker))),
    }),
    async invoke({ input }, token) {
      const result = await runInWorker(token, (worker) => tool.execute(input, worker));
      return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(JSON.stringify(result))]);
    },
  });
}

export function registerAgentTools(): vscode.Disposable[] {
  return [
    registerTool("analyzeTable", analyzeTable),
    registerTool("inspectChains", inspectChains),
    registerTool("compareRuns", compareRuns),
  ];
}

import type { ComparisonPageFunctions } from "../../src/protocol/comparison";
import { createRpc } from "../../src/protocol/rpc";
import type { HostFunctions, PageFunctions } from "../../src/protocol/view";
import type { Host } from "./host";

declare function acquireVsCodeApi(): { postMessage(message: unknown): void; setState(state: object): void };

export function createEditorHost(pageFunctions: PageFunctions | ComparisonPageFunctions): Host {
  const api = acquireVsCodeApi();
  // The panel's serializer finds the analysis by this id after a window reload.
  api.setState({ id: document.body.dataset.id });
  const functions = createRpc<HostFunctions>(pageFunctions, {
    post: (message) => api.postMessage(message),
    on: (listener) => window.addEventListener("message", ({ data }) => listener(data)),
  });
  return { isEditor: true, canApply: () => true, functions };
}

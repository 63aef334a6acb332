import { type Failure, toFailure } from "../../src/core/errors";
import { pack } from "../../src/core/pack";
import { applyRequestChange } from "../../src/core/spec/request-change";
import { decodePatch, type PageFunctions, type RequestPatch, type ViewState } from "../../src/protocol/view";
import { downloadPicture } from "./download-picture";
import type { Host } from "./host";
import { LocalRun } from "./local-run";

function findFailure(action: () => void): Failure | undefined {
  try {
    action();
    return undefined;
  } catch (error) {
    return toFailure(error);
  }
}

/** The host of an exported page. It has one embedded run, and accepts every change that needs no sampling. */
export function createStandaloneHost(page: PageFunctions): Host {
  const run = new LocalRun(document.getElementById("run")?.textContent ?? "");
  let state: ViewState = {
    analysisId: "standalone",
    title: document.title,
    request: run.request,
    runId: "embedded",
    isSmall: false,
    selection: { chain: 0 },
    isUnsaved: false,
  };

  function updateState(change: Partial<ViewState>): void {
    state = { ...state, ...change };
    page.update({ state });
  }

  async function changeRequest(patch: RequestPatch): Promise<Failure | undefined> {
    const failure = findFailure(() => {
      const request = applyRequestChange(state.request, decodePatch(patch));
      run.validateRequest(request);
      updateState({ request, failure: undefined });
    });
    if (failure) updateState({ failure });
    return failure;
  }

  const ignoreCall = (): void => {};
  return {
    isEditor: false,
    canApply: (patch) => findFailure(() => run.validateRequest(applyRequestChange(state.request, patch))) === undefined,
    functions: {
      connect: () => updateState({}),
      query: async (_runId, request, name, params) => pack(await run.executeQuery(request, name, params)),
      packRun: async () => undefined,
      changeRequest,
      retryRequest: changeRequest,
      select: (selection) => updateState({ selection }),
      dismiss: () => updateState({ failure: undefined }),
      savePicture: downloadPicture,
      listColumns: async () => undefined,
      logError: console.error,
      storeMemory: ignoreCall,
      revealLocation: ignoreCall,
      exportAnalysis: ignoreCall,
      saveAnalysis: ignoreCall,
      runAgain: ignoreCall,
      cancel: ignoreCall,
      openExample: ignoreCall,
      keepFit: ignoreCall,
      compareWithKeptFits: ignoreCall,
      compareChainSets: ignoreCall,
    },
  };
}

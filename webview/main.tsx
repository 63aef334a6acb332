import "../media/view.css";
import { render, type VNode } from "preact";
import { ChainPage } from "./pages/chain-page";
import { PosteriorPage } from "./pages/posterior-page";
import { createEditorHost } from "./state/editor-host";
import { connectHost, host, reportError } from "./state/host";
import { pageFunctions } from "./state/updates";

/** Connects the page to its host, and returns what to render. */
async function createPage(page: string = ""): Promise<VNode> {
  if (page.endsWith("comparison")) {
    (await import("./state/comparison")).connectComparisonHost(page.startsWith("standalone"));
    const { ComparisonPage } = await import("./pages/comparison-page");
    return <ComparisonPage />;
  }
  const createHost =
    page === "standalone" ? (await import("./state/standalone-host")).createStandaloneHost : createEditorHost;
  connectHost(createHost(pageFunctions));
  return page === "chain" ? <ChainPage /> : <PosteriorPage />;
}

async function startPage(page?: string): Promise<void> {
  const content = await createPage(page);
  window.addEventListener("error", ({ error }) => reportError(error));
  window.addEventListener("unhandledrejection", ({ reason }) => reportError(reason));
  render(content, document.body.appendChild(document.createElement("main")));
  host.connect();
}

void startPage(document.body.dataset.page);

import * as vscode from "vscode";
import { fromFailure, InputError } from "../core/errors";
import type { Report } from "../core/results/report";
import type { RequestInput } from "../core/spec/request";
import { CancelledError } from "../engine/cancellation";
import type { ViewSelection } from "../protocol/view";
import type { Analyses } from "./analyses";
import { escapeMarkdownLinks } from "./error-reporting";
import { CANCELLED_FAILURE } from "./open-analysis";
import type { Panels } from "./panels";
import { completeRequest } from "./requests";

/** By then the new view has loaded, and no longer needs the cores. */
const WARM_UP_DELAY_MS = 1500;

export interface LaunchOptions {
  selection?: ViewSelection;
  /** The part of the setup line whose form starts open. If the run fails, the view then stays open to correct it. */
  openForm?: string;
  /** Whether the user chose the request, so that no caller depends on the report. */
  isInteractive?: boolean;
}

/** Starts analyses, and opens their views. */
export class Launcher {
  constructor(
    private readonly analyses: Analyses,
    private readonly panels: Panels,
  ) {}

  /**
   * Throws on bad input, and then leaves no view open. Returns undefined if the files are those of a sampler that
   * has written no draw yet: the view waits for it. An interactive launch of a large run of draws has no report either.
   */
  async launch(
    input: RequestInput,
    { selection, openForm, isInteractive }: LaunchOptions = {},
  ): Promise<Report | undefined> {
    const analysis = this.analyses.add(completeRequest(input), selection, { openForm });
    // The page loads while the worker runs.
    const completion = analysis.replaceRequest(analysis.state.request);
    this.panels.show(analysis);
    const failure = await completion;
    this.analyses.scheduleWarmUp(WARM_UP_DELAY_MS);
    // The report of a wide run is tens of megabytes, and the editor would copy it to its window.
    if (!failure)
      return isInteractive && input.chainFiles && !analysis.state.isSmall ? undefined : analysis.createReport();
    if (failure.isPending || openForm) return undefined;
    if (failure === CANCELLED_FAILURE) throw new CancelledError("The analysis was cancelled.");
    await this.panels.close(analysis);
    throw fromFailure(failure);
  }

  /** Launches the request that the user chooses. An ambiguous file brings a question, with a button for each reading. */
  async launchInteractively(
    chooseRequest: (answers: Partial<RequestInput>) => Promise<RequestInput | undefined>,
    options?: LaunchOptions,
  ): Promise<Report | undefined> {
    let answers: Partial<RequestInput> = {};
    let request: RequestInput | undefined;
    for (;;) {
      try {
        request ??= await chooseRequest(answers);
        return request && (await this.launch({ ...request, ...answers }, { ...options, isInteractive: true }));
      } catch (error) {
        if (!(error instanceof InputError) || error.choices.length === 0) throw error;
        const buttons = error.choices.map(({ label, change }) => ({ title: label, change }));
        const button = await vscode.window.showWarningMessage(escapeMarkdownLinks(error.message), ...buttons);
        if (!button) return undefined;
        answers = { ...answers, ...button.change };
      }
    }
  }
}

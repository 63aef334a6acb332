import * as vscode from "vscode";
import { InputError } from "../core/errors";
import { CancelledError } from "../engine/cancellation";

let channel: vscode.LogOutputChannel | undefined;

/** Writes an internal error to the output channel. */
export function logError(text: string): void {
  (channel ??= vscode.window.createOutputChannel("Posterior Lens", { log: true })).error(text);
}

/** A notification turns "[text](command:…)" into a link, and messages quote users' files. */
export function escapeMarkdownLinks(message: string): string {
  return message.replaceAll("](", "]\u200b(");
}

/** Quick picks turn "$(name)" into an icon. */
export function escapeIconSyntax(text: string): string {
  return text.replaceAll("$(", "\\$(");
}

export function showFailure(error: unknown): void {
  if (error instanceof CancelledError) return;
  if (error instanceof InputError) return void vscode.window.showErrorMessage(escapeMarkdownLinks(error.message));
  logError(error instanceof Error ? (error.stack ?? error.message) : String(error));
  const message = `Internal error in Posterior Lens: ${error instanceof Error ? error.message : String(error)}`;
  void vscode.window
    .showErrorMessage(escapeMarkdownLinks(message), "Show Details")
    .then((button) => button && channel?.show());
}

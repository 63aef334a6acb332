import { resolve } from "node:path";
import * as vscode from "vscode";
import { parseRequest } from "../core/spec/parse-request";
import type { AnalysisRequest, RequestInput } from "../core/spec/request";
import { mapRequestPaths } from "../core/spec/saved";
import { getWorkspaceDirectory, isOnDisk } from "./documents";

const SETTINGS = ["chains", "draws", "thin", "seed", "level"] as const;

export function resolveWorkspacePath(path: string): string {
  return isOnDisk(path) ? resolve(getWorkspaceDirectory() ?? "", path) : path;
}

/** Fills the unset fields of `input` from the settings, and resolves its relative paths against the workspace. */
export function completeRequest(input: RequestInput): AnalysisRequest {
  const configuration = vscode.workspace.getConfiguration("posteriorLens");
  const unsetFields = SETTINGS.filter((name) => input[name] === undefined);
  const settings = Object.fromEntries(unsetFields.map((name) => [name, configuration.get(name)]));
  const getFieldName = (field: string): string => (field in settings ? `The setting posteriorLens.${field}` : field);
  return mapRequestPaths(parseRequest({ ...input, ...settings }, getFieldName), resolveWorkspacePath);
}

import * as vscode from "vscode";
import { InputError } from "../../core/errors";
import { parseRequest } from "../../core/spec/parse-request";
import type { AnalysisRequest, RequestInput } from "../../core/spec/request";
import {
  parseCountsOption,
  parseParameterOption,
  parseSimulationOption,
  parseSummaryOption,
} from "../../core/spec/parse-options";
import { getBaseName } from "../../core/text/text";
import { collectInMemoryFiles, convertUriToPath } from "../documents";
import { escapeMarkdownLinks } from "../error-reporting";
import type { Invocation } from "./target";

// Analyses whose input is typed into a box.

/** The box stays open, with the reason, until its text makes a valid request. */
async function promptForRequest(
  options: vscode.InputBoxOptions,
  parseText: (text: string) => object,
  validate?: (request: AnalysisRequest) => Promise<void>,
): Promise<RequestInput | undefined> {
  const validateInput = async (text: string): Promise<string | undefined> => {
    try {
      const request = parseRequest(parseText(text));
      await validate?.(request);
      return undefined;
    } catch (error) {
      if (error instanceof InputError) return escapeMarkdownLinks(error.message.split("\n")[0]);
      throw error;
    }
  };
  const text = await vscode.window.showInputBox({ ...options, ignoreFocusOut: true, validateInput });
  return text === undefined ? undefined : parseText(text);
}

const splitParts = (text: string): string[] =>
  text.split(";").filter((part, index) => index === 0 || part.trim() !== "");

export async function chooseSummary({ uri }: Invocation): Promise<RequestInput | undefined> {
  if (uri) return { summaryTable: convertUriToPath(uri) };
  const options = {
    title: "Analyze summary statistics",
    prompt:
      "n, mean, sd. For groups, name each and put ; between them. For a table of summaries, right-click its file.",
    placeHolder: "control = 32, 1.013, 0.24; exposed = 36, 1.173, 0.20",
  };
  return promptForRequest(options, (text) => ({ summaries: splitParts(text).map(parseSummaryOption) }));
}

export function chooseCounts(): Promise<RequestInput | undefined> {
  const options = {
    title: "Compare counts",
    prompt: "Successes out of trials. Name each group and put ; between them. The first is the baseline.",
    placeHolder: "A = 8,502 of 44,700; B = 8,279 of 45,489",
  };
  return promptForRequest(options, (text) => {
    const counts = splitParts(text).map(parseCountsOption) as NonNullable<RequestInput["counts"]>;
    // These can only be events in an exposure.
    const isRate = counts.some(({ count, total }) => count > total || !Number.isInteger(total));
    return { counts, ...(isRate && { model: "poisson" }) };
  });
}

export function chooseSimulation(): Promise<RequestInput | undefined> {
  const options = {
    title: "Simulate normal data",
    prompt: "n, μ, σ. The truth is then marked on the plots.",
    value: "20, 10, 2",
  };
  return promptForRequest(options, (text) => ({ simulate: parseSimulationOption(text) }));
}

export async function chooseDensity({
  uri: menuUri,
  activeUri,
  worker,
}: Invocation): Promise<RequestInput | undefined> {
  const title = "A posterior of your own";
  const uri = menuUri ?? activeUri;
  const contents = await collectInMemoryFiles(uri ? [convertUriToPath(uri)] : []);
  const validate = (request: AnalysisRequest): Promise<void> => worker.call("validateDensity", request, contents);
  const ranges = await promptForRequest(
    { title, prompt: "Two parameters, each with its range.", value: "a = -5, 10; b = -10, 40" },
    (text) => ({ logDensity: "0", params: splitParts(text).map(parseParameterOption) }),
    validate,
  );
  if (!ranges) return undefined;
  const [a, b] = (ranges.params ?? []).map(({ name }) => name);
  const overRows = uri ? ` sum(…) adds over the rows of ${getBaseName(uri.path)}, whose columns are names.` : "";
  return promptForRequest(
    {
      title,
      prompt: escapeMarkdownLinks(`The log density, up to a constant.${overRows}`),
      placeHolder: `-(${a}^2 + (${b} - ${a}^2)^2) / 2`,
    },
    (logDensity) => ({
      ...ranges,
      logDensity,
      file: uri && /\bsum\s*\(/.test(logDensity) ? convertUriToPath(uri) : undefined,
    }),
    validate,
  );
}

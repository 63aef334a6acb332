import { formatInteger } from "../core/text/text";
import { type Analysis, type AnalysisRequest, InputError, type Session } from "../index";

/** A part of a request that refers to a quantity, a chain or a row which a new run may lack. */
interface Setting {
  description: string;
  addTo(request: AnalysisRequest): AnalysisRequest;
}

/** Splits `request` into its settings, in dependency order, and the request without them. */
function extractSettings(request: AnalysisRequest): { base: AnalysisRequest; settings: Setting[] } {
  const base = { ...request };
  const settings: Setting[] = [];
  function extractList<Field extends "columns" | "derive" | "decisions" | "excludeChains">(
    field: Field,
    describe: (item: NonNullable<AnalysisRequest[Field]>[number]) => string,
  ): void {
    delete base[field];
    for (const item of request[field] ?? []) {
      settings.push({
        description: describe(item),
        addTo: (target) => ({ ...target, [field]: [...(target[field] ?? []), item] }),
      });
    }
  }
  extractList("derive", ({ name }) => `the derived quantity ${name}`);
  if (request.chainFiles && !request.rows) extractList("columns", (name) => `the selection of ${name}`);
  extractList("decisions", ({ quantity }) => `the threshold of ${quantity}`);
  extractList("excludeChains", (chain) => `the exclusion of chain ${chain}`);
  const { burnIn } = request;
  if (request.chainFiles && burnIn !== undefined) {
    delete base.burnIn;
    settings.push({
      description: `the burn-in of ${formatInteger(burnIn)}`,
      addTo: (target) => ({ ...target, burnIn }),
    });
  }
  return { base, settings };
}

/** Analyzes `request`, without the settings that its inputs do not support. Any other error is thrown. */
export async function analyzeWithValidSettings(
  session: Session,
  request: AnalysisRequest,
): Promise<{ analysis: Analysis; droppedSettings: string[] }> {
  const tryAnalyze = (candidate: AnalysisRequest): Promise<Analysis | undefined> =>
    session.analyze(candidate).catch((error: unknown) => {
      if (error instanceof InputError) return undefined;
      throw error;
    });
  const { base, settings } = extractSettings(request);
  const complete = settings.length > 0 ? await tryAnalyze(request) : undefined;
  if (complete) return { analysis: complete, droppedSettings: [] };
  let analysis = await session.analyze(base);
  const droppedSettings: string[] = [];
  for (const { description, addTo } of settings) {
    const extended = await tryAnalyze(addTo(analysis.request));
    if (extended) analysis = extended;
    else droppedSettings.push(description);
  }
  return { analysis, droppedSettings };
}

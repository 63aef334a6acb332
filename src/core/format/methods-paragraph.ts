import type { Analysis } from "../results/analysis";
import { formatRequestedDecisions } from "../results/answer";
import { formatWorstDiagnostics } from "../results/assessment";
import { getConclusions } from "../results/conclusions";
import { formatBurnIn, formatChainCounts, describeAnalysis } from "../results/description";
import { escapeControlCharacters } from "../text/control-characters";
import { formatPercent } from "../text/numbers";
import { VERSION } from "../results/report";
import { formatInteger, formatCount } from "../text/text";

/** What a paper's methods section says about an analysis. */
export async function formatMethodsParagraph(analysis: Analysis): Promise<string> {
  const { request, model } = analysis;
  const { findings, divergences, bayesFactor } = await getConclusions(analysis);
  const { source, rows } = describeAnalysis(analysis);
  const chains = `${formatChainCounts(analysis)}, after a burn-in of ${formatBurnIn(analysis)}`;
  const thinned = request.thin > 1 ? `, storing one step in ${formatInteger(request.thin)}` : "";
  const figures = formatWorstDiagnostics(analysis);
  const cautions = findings.filter(
    ({ severity, code }) => severity !== "info" || code === "chains-excluded" || code === "serial-dependence",
  );
  const sentences = [
    model
      ? `The data (${[source, rows].filter(Boolean).join("; ")}) were analysed with ${model.description.assumptions}.`
      : `Draws were read from ${source}: ${chains}.`,
    model && `We kept ${chains}${thinned}, made by ${model.description.sampler}, with seed ${request.seed}.`,
    `Estimates are posterior medians with ${formatPercent(request.level)} equal-tailed intervals, ${model?.estimands.some(({ exact }) => exact) ? "from the exact marginal posterior where there is one, and otherwise " : ""}from the draws.`,
    figures &&
      `Over all quantities, the rank-normalised split ${figures} in the bulk and the tails (Vehtari et al. 2021).`,
    divergences !== undefined && `The kept draws include ${formatCount(divergences, "divergent transition")}.`,
    ...formatRequestedDecisions(analysis),
    bayesFactor &&
      `The Bayes factor uses a Cauchy prior of width √2/2 on the standardised effect${model?.groupLocations ? ", and a variance common to both groups" : ""} (Rouder et al. 2009). ${bayesFactor.text[0]}`,
    `The software was Posterior Lens ${VERSION}.`,
  ];
  const cautionLines = cautions.map(({ message }) => `- ${message}`);
  return [
    sentences.filter(Boolean).join(" "),
    ...(cautions.length > 0 ? ["", "To resolve or report:", ...cautionLines] : []),
  ]
    .map((line) => escapeControlCharacters(line))
    .join("\n");
}

import type { Analysis } from "./analysis";
import { MIN_DRAWS } from "../diagnostics/convergence";
import { gewekeZ } from "../diagnostics/geweke";
import { type HeidelbergerWelch, runHeidelbergerWelchTest } from "../diagnostics/heidelberger-welch";
import { type RafteryLewis, computeRafteryLewis } from "../diagnostics/raftery-lewis";
import { isConstantRange } from "../diagnostics/summary";
import { getIterationStep, type Quantity } from "../draws/draws";
import { extent } from "../math/arrays";
import { formatInteger } from "../text/text";
import { DASH, formatSignificant, formatToDecimalExponent } from "../text/numbers";
import type { TextTable } from "./summary-table";

/** coda's three tests, on one chain's kept draws. They are absent where the draws are too few, constant or not finite. */
export interface ChainTests {
  name: string;
  chain: number;
  gewekeZ?: number;
  heidelbergerWelch?: HeidelbergerWelch;
  rafteryLewis?: RafteryLewis;
}

export function isTestable(chain: Float64Array): boolean {
  return chain.length >= MIN_DRAWS && chain.every(Number.isFinite) && !isConstantRange(...extent(chain));
}

function formatCells({
  name,
  chain,
  gewekeZ: z = NaN,
  heidelbergerWelch: welch,
  rafteryLewis: lewis,
}: ChainTests): string[] {
  if (!welch || !lewis) return [name, String(chain), DASH, "too few, constant or non-finite draws", DASH, DASH, DASH];
  return [
    name,
    String(chain),
    formatToDecimalExponent(z, -2),
    `${welch.stationary ? `passes from draw ${formatInteger(welch.start)}` : "fails"} (p = ${formatToDecimalExponent(welch.pValue, -3)})`,
    welch.stationary ? `${formatSignificant(welch.halfWidth, 2)}, ${welch.precise ? "passes" : "fails"}` : DASH,
    Number.isNaN(lewis.total)
      ? `needs ${formatInteger(lewis.least)} draws to tell`
      : `${formatInteger(lewis.total)} iterations, burn-in ${formatInteger(lewis.burnIn)}`,
    formatSignificant(lewis.dependence),
  ];
}

export function runClassicTests(
  analysis: Analysis,
  quantities: Quantity[],
): { results: ChainTests[]; table: TextTable } {
  const { spec, draws: allDraws, cut } = analysis;
  const getStep = (quantity: Quantity, cutIndex: number): number =>
    spec.kind === "inspect"
      ? getIterationStep(allDraws, allDraws.chains[cut[cutIndex].index], quantity)
      : spec.sampling.thin;
  const results = quantities.flatMap((quantity) =>
    analysis.getKeptDraws(quantity).map((draws, cutIndex): ChainTests => ({
      name: quantity.name,
      chain: analysis.cut[cutIndex].index + 1,
      ...(isTestable(draws) && {
        gewekeZ: gewekeZ(draws),
        heidelbergerWelch: runHeidelbergerWelchTest(draws),
        rafteryLewis: computeRafteryLewis(draws, getStep(quantity, cutIndex)),
      }),
    })),
  );
  const headings = [
    "Quantity",
    "Chain",
    "Geweke z",
    "Heidelberger–Welch",
    "Half-width",
    "Raftery–Lewis length",
    "Dependence",
  ];
  return { results, table: { headings, rows: results.map(formatCells) } };
}

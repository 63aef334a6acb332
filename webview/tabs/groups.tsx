import type { VNode } from "preact";
import type { DataMetadata } from "../../src/core/results/queries/metadata";
import { LIMITS } from "../../src/core/limits";
import { formatPercent } from "../../src/core/text/numbers";
import { createOptions, Select } from "../components/controls/select";
import { ForestFigure } from "../components/figure/forest-figure";
import { Checkbox } from "../components/controls/toolkit";
import { ResultTables } from "../components/result-tables";
import { useQuery } from "../state/use-query";
import { getMetadata } from "../state/analysis";
import { isEditor } from "../state/host";
import { useMemory } from "../state/memory";
import { changeRequest, getDisplayedRequest, getEditedRequest } from "../state/request";

/** By array name. `reference` is the value that means no difference. */
function describeComparisons(
  baseline: string,
  isLogScale: boolean,
): Record<string, { label: string; axisTitle: string; reference: number }> {
  return {
    diff: {
      label: "Difference",
      axisTitle: `Each group minus ${baseline}${isLogScale ? ", on the log scale" : ""}`,
      reference: 0,
    },
    ratio: { label: "Ratio", axisTitle: `Each group divided by ${baseline}`, reference: 1 },
    oddsRatio: { label: "Odds ratio", axisTitle: `Each group's odds divided by those of ${baseline}`, reference: 1 },
    effect: { label: "Effect size", axisTitle: `Each group minus ${baseline}, in standard deviations`, reference: 0 },
    sigmaRatio: { label: "Ratio of spreads", axisTitle: `Each group's σ divided by that of ${baseline}`, reference: 1 },
  };
}

export function GroupsTab(): VNode {
  const { comparedLabels: labels, headline = "", comparisons, isLogScale } = getMetadata().data as DataMetadata;
  const descriptions = describeComparisons(labels[0], isLogScale);
  const [storedComparison, setComparison] = useMemory<string>("comparison");
  const comparison = comparisons.find((name) => name === storedComparison) ?? comparisons[0];
  const { label, axisTitle, reference } = descriptions[comparison];
  const intervals = `medians and ${formatPercent(getDisplayedRequest().level)} intervals`;
  // A comparison such as diff[B] changes its meaning with the baseline, and so would a quantity derived from it.
  const derivesFromComparison = getEditedRequest().derive?.some(({ expression }) =>
    comparisons.some((name) => expression.includes(`${name}[`)),
  );
  // Sorted, so that the options do not change with the baseline.
  const baselineOptions = createOptions(labels.toSorted(new Intl.Collator("en", { numeric: true }).compare));
  const tables = useQuery("overview", undefined).result?.data.tables ?? [];

  return (
    <>
      {tables[0]?.rows.length === 2 && <ResultTables tables={tables} />}
      <div class="form">
        {isEditor && (
          <Select
            label="Baseline"
            options={baselineOptions}
            value={labels.find((name) => name === getEditedRequest().baseline) ?? labels[0]}
            onChange={(baseline) =>
              void changeRequest({ baseline, ...(derivesFromComparison && { derive: undefined }) })
            }
          />
        )}
        {labels.length > 2 && labels.length <= LIMITS.pairedGroups && (
          <Checkbox
            label="All pairs"
            checked={getEditedRequest().allPairs ?? false}
            onChange={(allPairs) => void changeRequest({ allPairs: allPairs || undefined })}
          />
        )}
        <Select
          label="Comparison"
          options={comparisons.map((name) => ({ value: name, label: descriptions[name].label }))}
          value={comparison}
          onChange={setComparison}
        />
      </div>
      <ForestFigure
        key={comparison}
        array={comparison}
        title={`${label}: ${intervals}`}
        axisTitle={axisTitle}
        reference={reference}
        omitsArrayName
      />
      <ForestFigure
        key={headline}
        array={headline}
        title={`Each group: ${intervals}`}
        axisTitle={headline}
        omitsArrayName
      />
    </>
  );
}

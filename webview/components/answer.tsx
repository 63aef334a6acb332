import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Finding, listRemedies } from "../../src/core/finding";
import { applyDesignCheck } from "../../src/core/results/design-check";
import type { Overview } from "../../src/core/results/queries/overview";
import { formatInteger, getBaseName } from "../../src/core/text/text";
import { getMetadata } from "../state/analysis";
import { canApply, host, isEditor } from "../state/host";
import { changeRequest, previewPatch } from "../state/request";
import { selectedTab, updateSelection } from "../state/selection";
import { useDesignCheck } from "../state/use-design-check";
import { useQuery } from "../state/use-query";
import { openTab } from "../tabs/tabs";
import { Link } from "./controls/link";
import { Button } from "./controls/toolkit";
import { ErrorMessage } from "./error-message";
import { LocationLink } from "./location-link";
import { revealMainCharts } from "./main-charts";
import { Notice } from "./notice";
import { ResultTables } from "./result-tables";
import { StatusIcon } from "./status-icon";

function FindingItem({ finding }: { finding: Finding }): VNode {
  const { code, severity, message, file, line, quantities, chain, chainSets } = finding;
  const field = getMetadata().data?.table?.skippedCells.find((cell) => cell.line === line)?.field;
  const quantity = quantities?.find((name) => name !== "lp__") ?? quantities?.[0];

  function showQuantity(): void {
    updateSelection({ quantity, ...(chain && { chain: chain - 1 }) });
    revealMainCharts();
  }

  return (
    <Notice severity={severity} message={message} role="listitem">
      {listRemedies(finding).map(
        ({ label, change }) => canApply(change) && <Button onClick={() => void changeRequest(change)}>{label}</Button>,
      )}
      {isEditor && chainSets && <Button onClick={() => host.compareChainSets(chainSets)}>Compare the sets</Button>}
      {code === "pareto-k" && <Link onClick={() => openTab("Leave-one-out")}>Show k by row</Link>}
      {quantity !== undefined && <Link onClick={showQuantity}>Show {quantity}</Link>}
      {isEditor && file !== undefined && line !== undefined && (
        <LocationLink
          file={file}
          line={line}
          field={field}
          text={`${getBaseName(file)}, line ${formatInteger(line)}`}
        />
      )}
    </Notice>
  );
}

function OverviewContent({
  overview: { answer, tables, remarks, decisions, verdict, findings },
}: {
  overview: Overview;
}): VNode {
  // The Decision tab displays the decisions under its chart.
  const paragraphs = selectedTab.value === "Decision" ? remarks : [...remarks, ...decisions];
  return (
    <>
      <div class={`answer${answer.length > 1 ? " several" : ""}`}>
        {getMetadata().sampled ? (
          answer.map((sentence) => <p class="headline">{sentence}</p>)
        ) : (
          <p class="headline verdict">
            <StatusIcon status={verdict.health} />
            {verdict.text}
          </p>
        )}
      </div>
      {/* Two groups need no table above their charts: the Groups tab has it. */}
      {tables[0]?.rows.length > 2 && <ResultTables tables={tables} />}
      {paragraphs.map((text) => (
        <p>{text}</p>
      ))}
      {findings.length > 0 && (
        <div class="findings" role="list" aria-label="Findings">
          {findings.map((finding) => (
            <FindingItem key={finding.code} finding={finding} />
          ))}
        </div>
      )}
    </>
  );
}

/** The answer or the verdict, then the findings. */
export function Answer(): VNode {
  const elementRef = useRef<HTMLElement>(null);
  const { result, error, isStale, retry } = useQuery("overview", undefined);
  const designCheck = useDesignCheck();
  const isDragging = previewPatch.value !== undefined;
  // A fixed height during a drag stops findings that come and go from moving the chart under the pointer.
  useLayoutEffect(() => {
    const element = elementRef.current as HTMLElement;
    element.style.height = isDragging ? `${element.getBoundingClientRect().height}px` : "";
  }, [isDragging]);
  return (
    <section class="conclusion" aria-busy={isStale} ref={elementRef} aria-live="polite" aria-label="The answer">
      {result && <OverviewContent overview={applyDesignCheck(result.data, designCheck)} />}
      {error !== undefined && <ErrorMessage message={error} onRetry={retry} />}
      {!result && error === undefined && <p class="note loading">Diagnosing the chains…</p>}
    </section>
  );
}

import type { ComponentChildren, VNode } from "preact";
import { useRef } from "preact/hooks";
import { classifyEss, classifyRhat, getMinEss, type Health } from "../../src/core/results/health";
import type { QuantityReport } from "../../src/core/results/quantity-report";
import { DASH, formatEss, formatRhat } from "../../src/core/text/numbers";
import { createAutocorrelationPlot } from "../charts/autocorrelation";
import { createMarginalPlot } from "../charts/marginal";
import { useQuery } from "../state/use-query";
import { QueryFigure } from "./figure/query-figure";
import { TraceFigure } from "./figure/trace-figure";
import { StatusIcon } from "./status-icon";

function Badge({ label, text, health, title }: { label: string; text: string; health: Health; title: string }): VNode {
  return (
    <span class="badge" title={title}>
      {text !== DASH && <StatusIcon status={health} />}
      {`${label} ${text}`}
    </span>
  );
}

function ConvergenceBadges({ report: { draws, reasons } }: { report: QuantityReport }): VNode {
  const ess = getMinEss(draws);
  return (
    <span class="badges">
      <Badge
        label="R-hat"
        text={formatRhat(draws.rhat)}
        health={classifyRhat(draws.rhat)}
        title={reasons?.rhat ?? "Whether the chains agree: it should be under 1.01."}
      />
      <Badge
        label="ESS"
        text={formatEss(ess)}
        health={classifyEss(ess)}
        title={reasons?.essBulk ?? "The lesser of the bulk and tail effective sample sizes: it should be 400 or more."}
      />
    </span>
  );
}

/** One quantity's trace, marginal histogram and autocorrelation. `heading` displays its name. */
export function QuantityRow({ name, heading }: { name: string; heading: ComponentChildren }): VNode {
  const elementRef = useRef<HTMLElement>(null);
  const { result, isStale } = useQuery("figures", { name }, { elementRef });
  const figures = result?.params.name === name ? result.data : undefined;
  return (
    <section class="quantity" ref={elementRef} aria-label={`Charts of ${name}`}>
      <div class="row-heading" aria-busy={isStale}>
        {heading}
        <span class="meaning">{figures?.subject !== name && figures?.subject}</span>
        {figures && <ConvergenceBadges report={figures.report} />}
      </div>
      <div class="row-charts">
        <TraceFigure name={name} />
        <QueryFigure
          title="Posterior"
          formatTitle={({ isExact }) => (isExact ? "Draws and exact density" : "Draws")}
          size="small"
          subject={name}
          query="marginal"
          params={{ name }}
          plot={(view, params) => createMarginalPlot(params.name, view)}
        />
        <QueryFigure
          title="Autocorrelation"
          size="small"
          subject={name}
          query="autocorrelation"
          params={{ name }}
          plot={(view, params) => createAutocorrelationPlot(params.name, view)}
        />
      </div>
    </section>
  );
}

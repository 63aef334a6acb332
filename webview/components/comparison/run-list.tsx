import type { VNode } from "preact";
import type { ComparisonView } from "../../../src/core/results/comparison/comparison-view";
import { formatEss } from "../../../src/core/text/numbers";
import { getSeriesColor } from "../../charts/base/theme";
import { comparisonState, getComparisonHost } from "../../state/comparison";
import { isEditor } from "../../state/host";
import { theme } from "../../state/theme";
import { Link } from "../controls/link";
import { LocationLink } from "../location-link";
import { Notice } from "../notice";
import { StatusIcon } from "../status-icon";

export function RunSwatch({ run }: { run: number }): VNode {
  return <span class="swatch" style={{ background: getSeriesColor(theme.value, run) }} />;
}

/** Each run with its verdict, its ESS and its findings. */
export function RunList({ runs }: Pick<ComparisonView, "runs">): VNode {
  return (
    <div class="compared-runs">
      {runs.map(({ name, description, verdict, minEssBulk, minEssTail, findings }, index) => (
        <section key={name} aria-label={name}>
          <h3>
            <RunSwatch run={index} />
            {name}
          </h3>
          <p class="note">
            {description}{" "}
            {isEditor && runs.length > 2 && <Link onClick={() => getComparisonHost().removeRun(index)}>Remove</Link>}
          </p>
          <p class="verdict">
            <StatusIcon status={verdict.health} />
            {verdict.health === "good"
              ? verdict.text.replace("This run looks sound", "The chains converged")
              : `${verdict.text} The lowest ESS is ${formatEss(minEssBulk)} in the bulk, and ${formatEss(minEssTail)} in the tails.`}
          </p>
          {findings.length > 0 && (
            <div class="findings" role="list" aria-label={`Findings of ${name}`}>
              {findings.map(({ code, severity, message, file, line }) => (
                <Notice key={code} severity={severity} message={message} role="listitem">
                  {comparisonState.value && file && line && <LocationLink file={file} line={line} />}
                </Notice>
              ))}
            </div>
          )}
        </section>
      ))}
    </div>
  );
}

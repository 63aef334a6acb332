import type { VNode } from "preact";
import { getSeriesColor } from "../charts/base/theme";
import { getMetadata } from "../state/analysis";
import { isEditor } from "../state/host";
import { updateSelection } from "../state/selection";
import { theme } from "../state/theme";

const MAX_CHAIN_COUNT = 16;

/** The chains' colors. In the editor, a click opens the chain in the side panel. */
export function ChainLegend({ hint }: { hint?: string }): VNode {
  const Entry = isEditor ? "button" : "span";
  return (
    <div class="legend">
      {getMetadata()
        .chains.slice(0, MAX_CHAIN_COUNT)
        .map(({ included }, chain) => (
          <Entry
            class="legend-entry"
            {...(isEditor && {
              title: "Inspect it in the side panel",
              onClick: () => updateSelection({ chain }, true),
            })}
          >
            <span class="swatch" style={{ background: getSeriesColor(theme.value, chain) }} />
            {`Chain ${chain + 1}${included ? "" : " (left out)"}`}
          </Entry>
        ))}
      {hint && <span class="note">{hint}</span>}
    </div>
  );
}

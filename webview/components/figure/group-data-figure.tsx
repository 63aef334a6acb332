import type { VNode } from "preact";
import { formatPercent } from "../../../src/core/text/numbers";
import { formatInteger } from "../../../src/core/text/text";
import { createGroupDataPlot } from "../../charts/group-data";
import { getMetadata } from "../../state/analysis";
import { getDisplayedRequest } from "../../state/request";
import { QueryFigure } from "./query-figure";

const MAX_PLOTTED_GROUPS = 8;
const [ROW_HEIGHT, AXIS_HEIGHT] = [26, 48];

export function GroupDataFigure(): VNode {
  const groupCount = getMetadata().data?.groups.length ?? 0;
  const rowCount = Math.min(groupCount, MAX_PLOTTED_GROUPS);
  const interval = `${formatPercent(getDisplayedRequest().level)} interval`;
  const scope = rowCount < groupCount ? ` (the first ${rowCount} of ${formatInteger(groupCount)})` : "";
  return (
    <QueryFigure
      title="Groups"
      height={AXIS_HEIGHT + ROW_HEIGHT * rowCount}
      query="groupData"
      params={{ count: rowCount }}
      plot={createGroupDataPlot}
      formatTitle={({ meaning, groups }) =>
        `${groups[0].values.length > 0 ? "The data, with each" : "Each"} group's ${meaning} and its ${interval}${scope}`
      }
    />
  );
}

import type { VNode } from "preact";
import { getBaseName } from "../../../src/core/text/text";
import { getEditedRequest } from "../../state/request";
import { NumberSetting } from "../controls/request-fields";
import { LocationLink } from "../location-link";
import { LazyModelForm } from "./lazy-model-form";
import { ReadingForm } from "./reading-form";
import { SourceForm } from "./source-form";

/** The controls of a request that failed before it had any result, so that it can be corrected without retyping. */
export function RecoveryForm(): VNode | null {
  const { file, summaryTable, summaries, counts, simulate, values, chainFiles, logDensity } = getEditedRequest();
  const table = file ?? summaryTable;
  const hasData = (table ?? summaries ?? counts ?? simulate ?? values) !== undefined;
  if (!hasData && !chainFiles && logDensity === undefined) return null;
  return (
    <div class="drawer">
      {file !== undefined && (
        <p>
          <LocationLink line={1} text={`Open ${getBaseName(file)}`} />
        </p>
      )}
      {getEditedRequest().formula === undefined && <SourceForm />}
      {hasData && logDensity === undefined && <LazyModelForm />}
      {table !== undefined && <ReadingForm />}
      <div class="form">
        {!chainFiles && <NumberSetting label="Chains" field="chains" isCount />}
        {!chainFiles && <NumberSetting label="Kept draws per chain" field="draws" isCount />}
        <NumberSetting label="Burn-in" field="burnIn" isCount placeholder="automatic" />
      </div>
    </div>
  );
}

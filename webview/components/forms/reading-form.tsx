import type { VNode } from "preact";
import { formatExcludedRange } from "../../../src/core/io/csv/line-roles";
import type { ReadDiagnostics } from "../../../src/core/io/csv/read-table";
import { type AnalysisRequest, SEPARATORS } from "../../../src/core/spec/request";
import { formatCount, formatInteger, quoteText } from "../../../src/core/text/text";
import { displayedRun } from "../../state/analysis";
import { isEditor } from "../../state/host";
import { omitIfEmpty, RESET_GROUP_REFERENCES } from "../../state/patches";
import { changeRequest, getEditedRequest, type Patch } from "../../state/request";
import { PatchNumberField, PatchTextField, TextSetting } from "../controls/request-fields";
import { Select } from "../controls/select";
import { Button, type Option } from "../controls/toolkit";
import { LocationLink } from "../location-link";
import { hasTypedNumbers } from "../../../src/core/io/formats/origin";

const SEPARATOR_LABELS: Record<string, string> = { gaps: "two or more spaces", none: "none (one column)" };
const DECIMAL_MARK_LABELS = { point: "point (1.5)", comma: "comma (1,5)" };

interface ReadingSelectProps<Field extends keyof AnalysisRequest> {
  label: string;
  field: Field;
  options: Option<AnalysisRequest[Field]>[];
  /** The value in use while the request has none. */
  detected?: string;
  sideEffects?: Patch;
}

/** A choice whose first option leaves `field` to detection. */
function ReadingSelect<Field extends keyof AnalysisRequest>({
  label,
  field,
  options,
  detected,
  sideEffects,
}: ReadingSelectProps<Field>): VNode {
  const value = getEditedRequest()[field];
  const automatic = {
    value: undefined,
    label: detected && value === undefined ? `automatic: ${detected}` : "automatic",
  };
  return (
    <Select<AnalysisRequest[Field] | undefined>
      label={label}
      options={[automatic, ...options]}
      value={value}
      onChange={(selected) => void changeRequest({ ...sideEffects, [field]: selected })}
    />
  );
}

function ReadingOptions({ table }: { table?: ReadDiagnostics }): VNode {
  const { header, rows, file, missing, chainFiles } = getEditedRequest();
  const origin = table?.layout.hints.origin;
  const isText = !hasTypedNumbers(origin);
  return (
    <>
      <div class="form">
        {isText && (
          <ReadingSelect
            label="Separator"
            field="separator"
            detected={table?.layout.separator}
            options={SEPARATORS.map((value) => ({ value, label: SEPARATOR_LABELS[value] ?? value }))}
          />
        )}
        <ReadingSelect
          label="Decimal mark"
          field="decimal"
          detected={table && (table.columns[0]?.notation === "comma" ? "comma" : "point")}
          options={(["point", "comma"] as const).map((value) => ({ value, label: DECIMAL_MARK_LABELS[value] }))}
        />
        {(isText || origin?.kind === "sheet") && (
          <PatchNumberField
            label={`Header on ${isText ? "line" : "row"} (0: none)`}
            isCount
            value={header ?? table?.layout.headerLine}
            placeholder="automatic"
            createPatch={(line) => ({ header: line })}
          />
        )}
        {isText && <TextSetting label="Encoding" field="encoding" placeholder="automatic" />}
        {chainFiles && (
          <ReadingSelect
            label="Names of InferenceData's elements"
            field="indexBy"
            detected="label"
            options={[
              { value: "label", label: "label (theta[Choate])" },
              { value: "position", label: "position (theta[0])" },
            ]}
          />
        )}
        {rows && <Button onClick={() => void changeRequest({ rows: undefined })}>Use all rows</Button>}
      </div>
      {file !== undefined && (
        <>
          <div class="form">
            <PatchTextField
              label="Missing values"
              placeholder="-999; n/a"
              value={missing?.join("; ")}
              createPatch={(text = "") => ({ missing: omitIfEmpty(text.split(/\s*;\s*|,\s+/).filter(Boolean)) })}
            />
            <TextSetting label="Label that counts as 1" field="success" placeholder="yes" />
            <ReadingSelect
              label="12% is read as"
              field="percent"
              options={[
                { value: "keep", label: "12" },
                { value: "divide", label: "0.12" },
              ]}
            />
            <ReadingSelect
              label="Labels that differ in case"
              field="labelCase"
              sideEffects={RESET_GROUP_REFERENCES}
              options={[
                { value: "merge", label: "one group" },
                { value: "keep", label: "separate groups" },
              ]}
            />
          </div>
          <div class="form">
            <TextSetting label="Only rows where" field="where" placeholder={'dose > 1 && site == "A"'} isWide />
          </div>
        </>
      )}
    </>
  );
}

function formatSkipReason({ kind, text }: ReadDiagnostics["skippedCells"][number]): string {
  if (kind === "text") return `${quoteText(text)} is not a number`;
  return text ? `${quoteText(text)} is missing` : "empty";
}

function Exclusions({ table: { excludedLines, skippedCells, skipped, layout } }: { table: ReadDiagnostics }): VNode {
  const cellsHeading =
    skipped > skippedCells.length
      ? `The first ${formatInteger(skippedCells.length)} of ${formatCount(skipped, "skipped cell")}:`
      : "Skipped cells:";
  return (
    <>
      {excludedLines.length > 0 && (
        <>
          <p class="note">Lines that are not data:</p>
          <ul class="plain exclusions" tabIndex={0} aria-label="Excluded lines">
            {excludedLines.map((range) => (
              <li>
                <LocationLink line={range.from} text={formatExcludedRange(range, layout.hints.origin)} />
              </li>
            ))}
          </ul>
        </>
      )}
      <p class="note">{skipped > 0 ? cellsHeading : "No cell was skipped."}</p>
      {skippedCells.length > 0 && (
        <ul class="plain exclusions" tabIndex={0} aria-label="Skipped cells">
          {skippedCells.map((cell) => (
            <li>
              <LocationLink line={cell.line} field={cell.field} />: {formatSkipReason(cell)}
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

/** How the table was read, with a control that overrides each detected property. */
export function ReadingForm(): VNode {
  const table = displayedRun.value?.metadata.data?.table;
  return (
    <>
      {isEditor && <ReadingOptions table={table} />}
      {table && <Exclusions table={table} />}
    </>
  );
}

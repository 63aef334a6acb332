import type { VNode } from "preact";
import { findTableColumn } from "../../../src/core/spec/request-formula";
import { displayedRun } from "../../state/analysis";
import { omitIfEmpty, RESET_QUANTITY_REFERENCES } from "../../state/patches";
import { changeRequest, getEditedRequest, type Patch } from "../../state/request";
import { PatchTextField } from "../controls/request-fields";
import { Select } from "../controls/select";
import { findNameIndex } from "../../../src/core/text/text";
import { getTableOrigin } from "./format-fields";

interface ColumnSelectProps {
  label: string;
  /** A column's name or one-based position, as in a request. */
  value: string | undefined;
  isNumeric?: boolean;
  isRequired?: boolean;
  createPatch(reference: string | undefined): Patch;
}

/** Selects a column of the table. While no table has been read, the name is typed. */
export function ColumnSelect({ label, value, isNumeric, isRequired, createPatch }: ColumnSelectProps): VNode {
  const columns = displayedRun.value?.metadata.data?.columns;
  const origin = getTableOrigin();
  // After a change of sheet that failed, the displayed columns are those of another sheet.
  const isOtherSheet =
    origin?.kind === "sheet" && findNameIndex([origin.sheet], getEditedRequest().sheet ?? origin.sheet) < 0;
  if (!columns || isOtherSheet) return <PatchTextField label={label} value={value} createPatch={createPatch} />;
  const selected = findTableColumn(columns, value);
  const options = [
    ...(isRequired ? [] : [{ value: undefined, label: "none" }]),
    ...columns
      .filter((column) => column.numeric || !isNumeric || column === selected)
      .map(({ reference, title }) => ({ value: reference, label: title })),
  ];
  return (
    <Select<string | undefined>
      label={label}
      options={options}
      value={selected?.reference}
      onChange={(reference) => void changeRequest(createPatch(reference))}
    />
  );
}

/** Replaces, appends or, if `reference` is undefined, removes the element at `index`. */
function replaceColumn(references: string[], index: number, reference?: string): string[] {
  return reference === undefined ? references.toSpliced(index, 1) : references.toSpliced(index, 1, reference);
}

/** Each list of columns ends with an empty control, which appends to it. */
export function ColumnsForm(): VNode {
  const request = getEditedRequest();
  const { by = [], minus } = request;
  const columns = request.columns ?? displayedRun.value?.metadata.data?.table?.columns.map(({ title }) => title) ?? [];
  // Several value columns are groups, whose labels are part of the quantities' names.
  const createColumnsPatch = (next: string[]): Patch => ({
    ...(Math.max(columns.length, next.length) > 1 && RESET_QUANTITY_REFERENCES),
    columns: omitIfEmpty(next),
  });
  return (
    <div class="form">
      {[...columns, undefined].map((column, index) => (
        <ColumnSelect
          label={index === 0 ? "Column" : "Compared with column"}
          value={column}
          isNumeric
          isRequired={index === 0 && columns.length === 1}
          createPatch={(reference) => createColumnsPatch(replaceColumn(columns, index, reference))}
        />
      ))}
      <ColumnSelect
        label="Minus column (paired)"
        value={minus}
        isNumeric
        createPatch={(reference) => ({ minus: reference })}
      />
      {[...by, undefined].map((column, index) => (
        <ColumnSelect
          label={index === 0 ? "Group by" : "And by"}
          value={column}
          createPatch={(reference) => ({
            ...RESET_QUANTITY_REFERENCES,
            by: omitIfEmpty(replaceColumn(by, index, reference)),
          })}
        />
      ))}
    </div>
  );
}

import type { VNode } from "preact";
import type { TableOrigin } from "../../../src/core/io/formats/origin";
import { displayedRun } from "../../state/analysis";
import { RESET_QUANTITY_REFERENCES } from "../../state/patches";
import { changeRequest, getEditedRequest } from "../../state/request";
import { NumberSetting, PatchTextField } from "../controls/request-fields";
import { Select } from "../controls/select";

export function getTableOrigin(): TableOrigin | undefined {
  return displayedRun.value?.metadata.data?.table?.layout.hints.origin;
}

/** A relative `path` is taken from the directory of `file`. */
function resolveSiblingPath(path: string, file: string): string {
  return /^([\\/]|[a-z][\w+.-]*:)/i.test(path) ? path : file.replace(/[^\\/]*$/, () => path);
}

/** The controls of a workbook, or of benchmark results. Other formats have none. */
export function FormatFields(): VNode | null {
  const origin = getTableOrigin();
  const { sheet, before, file, summaryTable, formula } = getEditedRequest();
  if (origin?.kind === "sheet") {
    return (
      <div class="form">
        <Select
          label="Sheet"
          options={origin.sheets.map((name) => ({ value: name, label: name }))}
          value={origin.sheets.find((name) => name === sheet) ?? origin.sheet}
          onChange={(name) => void changeRequest({ sheet: name })}
        />
      </div>
    );
  }
  if (origin?.kind !== "benchmark") return null;
  return (
    <div class="form">
      <PatchTextField
        label="Earlier results"
        placeholder="before.json"
        isWide
        value={before}
        createPatch={(path) => ({
          ...RESET_QUANTITY_REFERENCES,
          before: path && resolveSiblingPath(path, file ?? summaryTable ?? ""),
        })}
      />
      {formula === undefined && (
        <NumberSetting label="Largest acceptable time ratio" field="maxSlowdown" placeholder="1.05" />
      )}
    </div>
  );
}

import type { VNode } from "preact";
import { InputError } from "../../../src/core/errors";
import type { AnalysisRequest } from "../../../src/core/spec/request";
import { parseTypedNumber } from "../../../src/core/spec/typed-number";
import { findPatchIssue } from "../../state/patches";
import { changeRequest, getEditedRequest, type Patch } from "../../state/request";
import { TextField, type TextFieldProps } from "./text-field";
import { Checkbox } from "./toolkit";

// Controls that change the request. An error names the control's label, never the request's field.

type FieldOfType<T> = {
  [Field in keyof AnalysisRequest]-?: NonNullable<AnalysisRequest[Field]> extends T ? Field : never;
}[keyof AnalysisRequest];

interface PatchFieldProps<T> extends Omit<TextFieldProps, "value" | "onCommit"> {
  value: T | undefined;
  /** `value` is undefined for an empty box. It may throw an `InputError`, whose message is displayed at the box. */
  createPatch(value: T | undefined): Patch;
  onApplied?(value: T | undefined): void;
}

export function PatchTextField({ value = "", createPatch, onApplied, ...props }: PatchFieldProps<string>): VNode {
  async function submitText(text: string): Promise<string | undefined> {
    try {
      const patch = createPatch(text || undefined);
      const issue = findPatchIssue(patch);
      if (issue) return `${props.label} ${issue}.`;
      const failure = await changeRequest(patch, true);
      if (!failure) onApplied?.(text || undefined);
      return failure?.message;
    } catch (error) {
      if (error instanceof InputError) return error.message;
      throw error;
    }
  }
  return <TextField {...props} value={value} onCommit={submitText} />;
}

type PatchNumberFieldProps = Omit<PatchFieldProps<number>, "onApplied"> & { isCount?: boolean };

/** Text that is not a number gives NaN, which the schema rejects. */
export function PatchNumberField({ value, createPatch, isCount, ...props }: PatchNumberFieldProps): VNode {
  const parseText = (text?: string): Patch => createPatch(text === undefined ? text : parseTypedNumber(text, isCount));
  return <PatchTextField {...props} value={value?.toString()} createPatch={parseText} />;
}

type SettingProps<Props, T> = Omit<Props, "value" | "createPatch"> & { field: FieldOfType<T> };

export function TextSetting({ field, ...props }: SettingProps<PatchFieldProps<string>, string>): VNode {
  return <PatchTextField {...props} value={getEditedRequest()[field]} createPatch={(text) => ({ [field]: text })} />;
}

export function NumberSetting({ field, ...props }: SettingProps<PatchNumberFieldProps, number>): VNode {
  return (
    <PatchNumberField {...props} value={getEditedRequest()[field]} createPatch={(value) => ({ [field]: value })} />
  );
}

/** A probability in percent. It accepts "90", "90%" and "0.9". */
export function PercentSetting({ label, field }: { label: string; field: FieldOfType<number> }): VNode {
  const scaleExactly = (value: number, factor: number): number => Number((value * factor).toPrecision(12));

  function createPatch(text?: string): Patch {
    if (text === undefined) return { [field]: undefined };
    const value = parseTypedNumber(text.replace(/\s*%$/, ""));
    if (!(value > 0 && value < 100)) throw new InputError(`${label} must be above 0% and below 100%, such as 90%.`);
    return { [field]: value < 1 && !text.endsWith("%") ? value : scaleExactly(value, 0.01) };
  }

  const probability = getEditedRequest()[field];
  const text = probability === undefined ? undefined : String(scaleExactly(probability, 100));
  return <PatchTextField label={`${label} (%)`} value={text} createPatch={createPatch} />;
}

export function FlagSetting({ label, field }: { label: string; field: FieldOfType<boolean> }): VNode {
  const handleChange = (checked: boolean): void => void changeRequest({ [field]: checked || undefined });
  return <Checkbox label={label} checked={getEditedRequest()[field] ?? false} onChange={handleChange} />;
}

import { type Choice, InputError } from "../../errors";
import { formatList, quoteText } from "../../text/text";
import { type CellRules, foldOutcome, listMissingTexts, NO_MISSING_CODE } from "./cells/cell-rules";
import type { LabelEntry } from "./cells/label-column";
import { createNotationQuestion, type Evidence, inferNotation, mayGroupThousands } from "./cells/notation";
import { isFarOutside, type ValueRange } from "./cells/value-range";
import type { PositionedChunk } from "./chunks";
import { getNotationContext, listAnalysedColumns, type ScanPlan } from "./plan";

// What only a whole column can tell about its cells. Each `resolve` function updates the plan and returns whether the
// table must be scanned again. An ambiguity is an InputError with a choice for each reading.

/** Of each kind, the first cell in any chunk, with its line in the file. */
export function mergeFirstCells<Cells extends Partial<Record<string, { line: number }>>>(
  chunks: PositionedChunk[],
  select: (chunk: PositionedChunk) => Cells,
): Partial<Cells> {
  const merged: Partial<Record<string, { line: number }>> = {};
  for (const chunk of chunks) {
    for (const [kind, cell] of Object.entries(select(chunk)))
      if (cell) merged[kind] ??= { ...cell, line: cell.line + chunk.lineOffset };
  }
  return merged as Partial<Cells>;
}

export function resolveNotations(fileName: string, plan: ScanPlan, chunks: PositionedChunk[]): boolean {
  let isChanged = false;
  for (const [index, column] of plan.numbers.entries()) {
    if (column.outcomes) continue;
    const evidence: Evidence = mergeFirstCells(chunks, (chunk) => chunk.evidence[index]);
    const { notation, certain } = inferNotation(evidence, getNotationContext(plan.layout, column.field));
    if (!certain) throw createNotationQuestion(fileName, column.title, evidence);
    isChanged ||=
      notation !== column.notation &&
      Object.keys(evidence).some((clue) => clue !== "whole" || column.notation === "boolean");
    column.notation = notation;
  }
  return isChanged;
}

/** The different texts in a numeric column, as far as the chunks list them. */
export function listTexts(plan: ScanPlan, chunks: PositionedChunk[], column: number): string[] {
  const textByKey = new Map<string, string>();
  for (const text of chunks.flatMap(({ counts }) => counts[column].texts)) {
    const key = foldOutcome(text, plan.layout.hints);
    textByKey.set(key, textByKey.get(key) ?? text);
  }
  return [...textByKey.values()];
}

export function resolveOutcomes(fileName: string, plan: ScanPlan, chunks: PositionedChunk[]): boolean {
  const rules = plan.layout.hints;
  const success = foldOutcome(rules.success?.trim() ?? "", rules);
  const unresolved = [...plan.numbers.entries()].filter(([, { outcomes }]) => outcomes?.size === 0);
  for (const [index, column] of unresolved) {
    const labels = listTexts(plan, chunks, index);
    const keys = labels.map((label) => foldOutcome(label, rules));
    const list = formatList(labels.map(quoteText));
    const name = `Column ${quoteText(column.title)} of ${fileName}`;
    if (labels.length > 2)
      throw new InputError(
        `${name} has more than two labels, such as ${list}, so one cannot count as 1. Filter the rows, or declare the others missing.`,
      );
    if (labels.length > 0 && !keys.includes(success))
      throw new InputError(
        `${name} has no ${quoteText(rules.success ?? "")}, only ${list}. Say which counts as 1.`,
        listSuccessChoices(labels),
      );
    column.outcomes = new Map(keys.map((key) => [key, key === success ? 1 : 0]));
  }
  return unresolved.length > 0;
}

export function listSuccessChoices(labels: string[]): Choice[] {
  return labels.map((success) => ({ label: `${quoteText(success)} counts as 1`, change: { success } }));
}

function listMissingChoices({ missing = [] }: CellRules, text: string, kind: string): Choice[] {
  return [
    { label: `${text} means missing`, change: { missing: [...missing, text] } },
    { label: `${text} is a real ${kind}`, change: { missing: [...missing, NO_MISSING_CODE] } },
  ];
}

export function resolveLabels(fileName: string, plan: ScanPlan, chunks: PositionedChunk[]): boolean {
  const rules = plan.layout.hints;
  let isChanged = false;
  for (const [index, column] of plan.labels.entries()) {
    const entries = new Map<string, LabelEntry>();
    let bareNa: LabelEntry | undefined;
    for (const { labels, lineOffset } of chunks) {
      for (const entry of labels[index]) {
        if (entry.isMissing && entry.label === "NA") bareNa ??= { ...entry, line: entry.line + lineOffset };
        if (!entry.isMissing && !entries.has(entry.label))
          entries.set(entry.label, { ...entry, line: entry.line + lineOffset });
      }
    }
    const others = [...entries.values()];
    const areCodes =
      others.length > 0 && others.every(({ label, isQuoted }) => !isQuoted && /^[A-Z]{2,5}$/.test(label));
    if (bareNa && areCodes && !listMissingTexts(rules).includes("NA")) {
      if (!rules.missing?.includes(NO_MISSING_CODE)) {
        throw new InputError(
          `${fileName}, line ${bareNa.line}: in column ${quoteText(column.title)}, "NA" could mean missing or be a code like ${quoteText(others[0].label)}. Say which.`,
          listMissingChoices(rules, "NA", "label"),
        );
      }
      isChanged = column.readsNaAsLabel = true;
    }
    const firstByKey = new Map<string, LabelEntry>();
    for (const entry of rules.labelCase === "keep" ? [] : others) {
      const first = firstByKey.get(entry.label.toLowerCase());
      if (!first) firstByKey.set(entry.label.toLowerCase(), entry);
      else if (rules.labelCase === undefined) throw createCaseQuestion(fileName, column.title, first, entry);
      else isChanged = Boolean((column.aliases ??= new Map()).set(entry.label, first.label));
    }
  }
  return isChanged;
}

function createCaseQuestion(fileName: string, title: string, first: LabelEntry, second: LabelEntry): InputError {
  return new InputError(
    `${fileName}, line ${second.line}: in column ${quoteText(title)}, ${quoteText(second.label)} differs from ${quoteText(first.label)} on line ${first.line} only in letter case. Say whether they are one label.`,
    [
      { label: "They are one label", change: { labelCase: "merge" } },
      { label: "They are different labels", change: { labelCase: "keep" } },
    ],
  );
}

/** Asks about numbers that may not mean what they say: codes for missing, percentages and thousands. */
export function checkNumbers(fileName: string, plan: ScanPlan, chunks: PositionedChunk[]): void {
  const rules = plan.layout.hints;
  for (const [position, index] of listAnalysedColumns(plan).entries()) {
    const { title, field } = plan.numbers[index];
    const { percent, fraction } = mergeFirstCells(chunks, (chunk) => chunk.percentEvidence[index]);
    if (percent && fraction && rules.percent === undefined) {
      throw new InputError(
        `${fileName} mixes percentages with other numbers in column ${quoteText(title)}: ${percent.text} on line ${percent.line}, but ${fraction.text} on line ${fraction.line}. Say how a percentage is read.`,
        [
          { label: "12% is 0.12", change: { percent: "divide" } },
          { label: "12% is 12", change: { percent: "keep" } },
        ],
      );
    }
    const ranges: ValueRange[] = chunks.map((chunk) => chunk.ranges[position]);
    const extremes = { min: Math.min(...ranges.map(({ min }) => min)), max: Math.max(...ranges.map(({ max }) => max)) };
    const evidence: Evidence = mergeFirstCells(chunks, (chunk) => chunk.evidence[index]);
    const magnitude = Math.max(-extremes.min, extremes.max);
    if (mayGroupThousands(evidence, getNotationContext(plan.layout, field), magnitude))
      throw createNotationQuestion(fileName, title, evidence);
    for (const [chunkIndex, { codeLines }] of rules.missing?.includes(NO_MISSING_CODE) ? [] : ranges.entries()) {
      const [code, line] = [...codeLines].find(([value]) => isFarOutside(value, extremes)) ?? [];
      if (line === undefined) continue;
      throw new InputError(
        `${fileName}, line ${line + chunks[chunkIndex].lineOffset}: ${code} in column ${quoteText(title)} may be a code for missing, since the other values lie from ${extremes.min} to ${extremes.max}. Say which it is.`,
        listMissingChoices(rules, String(code), "value"),
      );
    }
  }
}

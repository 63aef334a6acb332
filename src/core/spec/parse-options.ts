import { InputError } from "../errors";
import { quoteText } from "../text/text";
import { parsePlainNumber, parseTypedNumber } from "./typed-number";

// What users type for an option or into a box, turned into the request's fields. The request's schema then checks them.

function createFormatError(text: string, form: string): InputError {
  return new InputError(`${quoteText(text)} is not understood. Write it as ${form}.`);
}

function parseNumbers(text: string, size: number, form: string): number[] {
  const values = text.split(",").map(parsePlainNumber);
  if (values.length !== size || values.some(Number.isNaN))
    throw createFormatError(text, `${form}, with decimal points`);
  return values;
}

export function parseNamedOption(text: string, form: string): [name: string, rest: string] {
  const separatorIndex = text.indexOf("=");
  if (separatorIndex < 1) throw createFormatError(text, form);
  return [text.slice(0, separatorIndex).trim(), text.slice(separatorIndex + 1)];
}

export function parseSummaryOption(text: string): object {
  const separatorIndex = text.lastIndexOf("=");
  const [n, mean, sd] = parseNumbers(text.slice(separatorIndex + 1), 3, "[NAME=]n,mean,sd");
  return { name: separatorIndex < 0 ? undefined : text.slice(0, separatorIndex).trim(), n, mean, sd };
}

export function parseSimulationOption(text: string): object {
  const [n, mu, sigma] = parseNumbers(text, 3, "n,mu,sigma");
  return { n, mu, sigma };
}

export function parseParameterOption(text: string): object {
  const [name, rest] = parseNamedOption(text, "NAME=lo,hi");
  const [low, high] = parseNumbers(rest, 2, "NAME=lo,hi");
  return { name, low, high };
}

export function parseDerivedOption(text: string): object {
  const [name, expression] = parseNamedOption(text, "NAME=EXPRESSION");
  return { name, expression };
}

export function parseLineRange(text: string): number[] {
  const [, from, to = from] = /^(\d+)(?:-(\d+))?$/.exec(text) ?? [];
  if (!from) throw createFormatError(text, "FIRST-LAST");
  return [Number(from), Number(to)];
}

/** "x=3,g=a". Only a comma before the next NAME= separates, so a label or a decimal may contain one. */
export function parsePredictionOption(text: string): object {
  return Object.fromEntries(text.split(/,(?=[^,=]+=)/).map((part) => parseNamedOption(part, "NAME=VALUE,NAME=VALUE")));
}

/** "B=8502/44700", or "8,502 of 44,700". */
export function parseCountsOption(text: string): object {
  const separatorIndex = text.lastIndexOf("=");
  const parts = text.slice(separatorIndex + 1).split(/\/|(?:out )?of|in|per/i);
  const [count, total] = parts.map((part) => parseTypedNumber(part, true));
  if (parts.length !== 2 || Number.isNaN(count + total)) throw createFormatError(text, "[NAME=]COUNT/TOTAL");
  return { name: separatorIndex < 0 ? undefined : text.slice(0, separatorIndex).trim(), count, total };
}

/** "sigma=2", or with a relevant distance "sigma=2,0.5". */
export function parseDecisionOption(text: string): object {
  const separatorIndex = text.lastIndexOf("=");
  const [threshold, relevant, ...extra] = text
    .slice(separatorIndex + 1)
    .split(",")
    .map(parsePlainNumber);
  if (separatorIndex < 1 || extra.length > 0 || Number.isNaN(threshold + (relevant ?? 0)))
    throw createFormatError(text, "NAME=T or NAME=T,R");
  return { quantity: text.slice(0, separatorIndex).trim(), threshold, relevant };
}

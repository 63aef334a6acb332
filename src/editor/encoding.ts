import type * as vscode from "vscode";

/** Converts the editor's id of an encoding to a WHATWG label. The editor has a few, such as cp437, that have none. */
const LABEL_RULES: [id: RegExp, label: string][] = [
  [/^utf8(bom)?$/, "utf-8"],
  [/^utf16(le|be)$/, "utf-16$1"],
  [/^windows(\d+)$/, "windows-$1"],
  [/^iso8859(\d+)$/, "iso-8859-$1"],
  [/^euc(jp|kr)$/, "euc-$1"],
  [/^koi8(r|u)$/, "koi8-$1"],
  [/^(gbk|gb18030|gb2312|cp866)$/, "$1"],
  [/^shiftjis$/, "shift_jis"],
  [/^(cp950|big5hkscs)$/, "big5"],
  [/^macroman$/, "macintosh"],
];

/** Returns the WHATWG label of the encoding with which the editor has decoded `document`, if it has one. */
export function getEncodingLabel({ encoding }: vscode.TextDocument): string | undefined {
  const rule = LABEL_RULES.find(([pattern]) => pattern.test(encoding));
  return rule && encoding.replace(...rule);
}

import type { VNode } from "preact";
import { formatInteger } from "../../src/core/text/text";
import type { FileLocation } from "../../src/protocol/view";
import { host, isEditor } from "../state/host";
import { getEditedRequest } from "../state/request";
import { Link } from "./controls/link";
import { formatLocation } from "../../src/core/io/formats/origin";
import { getTableOrigin } from "./forms/format-fields";

interface LocationLinkProps extends Omit<FileLocation, "file"> {
  /** The default is the analyzed table. */
  file?: string;
  text?: string;
}

/** A link to a line or cell of an input file. It is plain text in an exported page, and if the editor cannot show the line. */
export function LocationLink({ line, field, file, text: givenText }: LocationLinkProps): VNode {
  const origin = getTableOrigin();
  const text = givenText ?? (origin ? formatLocation(origin, line, field) : `line ${formatInteger(line)}`);
  const path = file ?? getEditedRequest().file ?? getEditedRequest().summaryTable;
  if (!isEditor || path === undefined || origin || path.endsWith(".gz")) return <>{text}</>;
  return <Link onClick={() => host.revealLocation({ file: path, line, field })}>{text}</Link>;
}

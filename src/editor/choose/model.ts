import { formatColumnVariable, isRatingColumn } from "../../core/spec/request-formula";
import type { RequestInput } from "../../core/spec/request";
import { getBaseName } from "../../core/text/text";
import { readTableSelection } from "./table-selection";
import { type Invocation, pickColumn, resolveTarget } from "./target";

/** Starts from the response alone, or by the column of labels under the cursor. The view adds the other terms. */
export async function chooseModel(invocation: Invocation): Promise<RequestInput | undefined> {
  const target = await resolveTarget(invocation);
  if (!target) return undefined;
  const { file } = target;
  const { columns, column: pointed, header, rows } = await readTableSelection(target);
  const response = pointed?.numeric
    ? pointed
    : await pickColumn(columns, `Fit a model to ${getBaseName(file)}: which column is the response?`);
  if (!response) return undefined;
  const term = pointed && pointed.field !== response.field ? formatColumnVariable(pointed) : "1";
  const formula = `${formatColumnVariable(response)} ~ ${term}`;
  return { file, formula, header, rows, ...(isRatingColumn(response) && { model: "ordinal" }) };
}

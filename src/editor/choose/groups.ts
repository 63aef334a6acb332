import * as vscode from "vscode";
import { InputError } from "../../core/errors";
import type { RequestInput } from "../../core/spec/request";
import { getBaseName } from "../../core/text/text";
import { readTableSelection } from "./table-selection";
import { createColumnItem, type Invocation, pickColumn, resolveTarget } from "./target";

export async function chooseGroups(invocation: Invocation): Promise<RequestInput | undefined> {
  const target = await resolveTarget(invocation);
  if (!target) return undefined;
  const { file } = target;
  const implied: RequestInput = await invocation.worker.call("applyFormatDefaults", { file }, target.contents);
  if (implied.by ?? implied.summaryTable) return implied;
  const { columns, column: pointed, header, rows } = await readTableSelection(target);
  if (columns.length < 2)
    throw new InputError(
      `${getBaseName(file)} has only one column. Groups need a column of labels, or a second column of values.`,
    );
  const labels = pointed && !pointed.numeric ? pointed : undefined;
  const candidates = columns.filter(({ numeric }) => numeric);
  const values = pointed?.numeric
    ? pointed
    : await pickColumn(candidates.length > 0 ? candidates : columns, "Compare groups: which values?");
  if (!values) return undefined;
  const request = { file, columns: [values.reference], header, rows };
  if (labels) return { ...request, by: [labels.reference] };

  const others = columns.filter(({ field }) => field !== values.field);
  const numeric = others.filter((column) => column.numeric);
  const createSection = (label: string, items: ReturnType<typeof createColumnItem<RequestInput>>[]) => [
    { label, kind: vscode.QuickPickItemKind.Separator, value: undefined },
    ...items,
  ];
  const items = [
    ...createSection(
      "Groups from labels",
      others
        .toSorted((a, b) => +a.numeric - +b.numeric)
        .map((column) => createColumnItem(column, { by: [column.reference] }, `By ${column.title}`)),
    ),
    ...createSection(
      "A second column",
      // The first column is the baseline, so that the difference is `values` minus `column`.
      numeric.map((column) =>
        createColumnItem(column, { columns: [column.reference, values.reference] }, `Against ${column.title}`),
      ),
    ),
    ...createSection(
      "Pairs in each row",
      numeric.map((column) =>
        createColumnItem(column, { minus: column.reference }, `Paired: ${values.title} minus ${column.title}`),
      ),
    ),
  ];
  const chosen = await vscode.window.showQuickPick(items, { title: `Compare ${values.title}` });
  return chosen && { ...request, ...chosen.value };
}

import type { Column, DataFrame } from "../data/data-frame";
import { allocateSharedDoubles } from "../math/arrays";
import type { DesignBlock } from "./design";
import { evaluateVariable } from "./evaluate-variables";
import type { Formula, Term, TermList } from "./formula";

/** For each of a formula's variables: a factor's levels, with the baseline first, or `null` for a number. */
export type VariableLevels = (string[] | null)[];

/** How one column of a design matrix is computed: the product of its parts. The intercept has none. */
export interface CodedColumn {
  name: string;
  /** A numeric variable's value or, with `level`, the indicator of that level. */
  parts: { variable: number; level?: string }[];
}

export const INTERCEPT_NAME = "Intercept";

/** `factor(x)` sorts its levels if all are numbers. */
export function sortNumericLevels({ variables }: Formula, levels: VariableLevels): VariableLevels {
  const toNumber = (label: string): number => Number(label.replace(",", "."));
  return levels.map((labels, index) =>
    variables[index].isFactor && labels?.every((label) => Number.isFinite(toNumber(label)))
      ? [...labels].sort((a, b) => toNumber(a) - toNumber(b))
      : labels,
  );
}

/** The levels of each variable of each term that get a column, by R's rule for treatment contrasts. */
function selectCodedLevels({ hasIntercept, terms }: TermList, levels: VariableLevels): VariableLevels[] {
  let needsFullCoding = !hasIntercept;
  return terms.map((term, termIndex) =>
    term.map((variable) => {
      const variableLevels = levels[variable];
      if (!variableLevels) return null;
      const margin = term.filter((other) => other !== variable);
      const hasMargin =
        margin.length === 0 || terms.slice(0, termIndex).some((earlier) => margin.every((v) => earlier.includes(v)));
      // Without an intercept, the first factor takes its role.
      const usesContrasts = hasMargin && !needsFullCoding;
      needsFullCoding = false;
      return usesContrasts ? variableLevels.slice(1) : variableLevels;
    }),
  );
}

/** The number of columns of each term, without making them. */
export function countTermColumns(list: TermList, levels: VariableLevels): number[] {
  return selectCodedLevels(list, levels).map((term) => term.reduce((count, coded) => count * (coded?.length ?? 1), 1));
}

/** The columns of R's `model.matrix`, in its order: within a term, the first variable varies fastest. */
export function codeColumns({ variables }: Formula, list: TermList, levels: VariableLevels): CodedColumn[] {
  const columns = selectCodedLevels(list, levels).flatMap((codedLevels, termIndex) =>
    list.terms[termIndex].reduce<CodedColumn["parts"][]>(
      (products, variable, index) =>
        (codedLevels[index] ?? [undefined]).flatMap((level) =>
          products.map((parts) => [...parts, { variable, level }]),
        ),
      [[]],
    ),
  );
  const formatName = (parts: CodedColumn["parts"]): string =>
    parts.map(({ variable, level }) => variables[variable].label + (level === undefined ? "" : `=${level}`)).join(":");
  return [
    ...(list.hasIntercept ? [{ name: INTERCEPT_NAME, parts: [] }] : []),
    ...columns.map((parts) => ({ name: formatName(parts), parts })),
  ];
}

export function getColumnTerm({ parts }: CodedColumn): Term {
  return parts.map(({ variable }) => variable);
}

/** Applies coded columns to any rows. A level that has no column is coded as the baseline. */
export function buildDesignBlock({ variables }: Formula, columns: CodedColumn[], frame: DataFrame): DesignBlock {
  const { rowCount } = frame;
  const values = allocateSharedDoubles(rowCount * columns.length).fill(1);
  const evaluated: Column[] = [];
  columns.forEach(({ parts }, index) => {
    const target = values.subarray(index * rowCount, (index + 1) * rowCount);
    for (const { variable, level } of parts) {
      const column = (evaluated[variable] ??= evaluateVariable(variables[variable], frame));
      if (column.type === "numeric") for (let row = 0; row < rowCount; row++) target[row] *= column.values[row];
      else {
        const code = column.levels.indexOf(level as string);
        for (let row = 0; row < rowCount; row++) if (column.codes[row] !== code) target[row] = 0;
      }
    }
  });
  return { columnNames: columns.map(({ name }) => name), values, hasIntercept: columns[0]?.parts.length === 0 };
}

import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { range } from "../../../src/core/math/arrays";
import { formatInteger } from "../../../src/core/text/text";
import { createForestPlot } from "../../charts/forest";
import { useMemory } from "../../state/memory";
import { useQuery } from "../../state/use-query";
import { Select } from "../controls/select";
import { Figure } from "./figure";

export const PAGE_ROW_COUNT = 40;
const [ROW_HEIGHT, AXIS_HEIGHT] = [22, 60];

export function computeForestHeight(rowCount: number): number {
  return AXIS_HEIGHT + ROW_HEIGHT * Math.max(rowCount, 2);
}

interface PageSelectProps {
  total: number;
  offset: number;
  onChange(offset: number): void;
}

/** Selects a page of a forest plot's rows. It renders nothing if there is only one. */
export function PageSelect({ total, offset, onChange }: PageSelectProps): VNode {
  const pages = range(Math.ceil(total / PAGE_ROW_COUNT)).map((page) => ({
    value: page * PAGE_ROW_COUNT,
    label: `${formatInteger(page * PAGE_ROW_COUNT + 1)} to ${formatInteger(Math.min(total, (page + 1) * PAGE_ROW_COUNT))}`,
  }));
  return (
    <div class="form">
      {pages.length > 1 && (
        <Select label={`Of ${formatInteger(total)}`} options={pages} value={offset} onChange={onChange} />
      )}
    </div>
  );
}

interface ForestFigureProps {
  array: string;
  title: string;
  axisTitle: string;
  /** The value at which a vertical rule is drawn. */
  reference?: number;
  /** Whether a row is labeled "B" instead of "diff[B]". */
  omitsArrayName?: boolean;
}

/** The medians and intervals of an array's elements, one page at a time. Key it by `array`. */
export function ForestFigure({ array, title, axisTitle, reference, omitsArrayName }: ForestFigureProps): VNode {
  const elementRef = useRef<HTMLElement>(null);
  const [offset = 0, setOffset] = useMemory<number>(`forestOffset:${array}`);
  const queryState = useQuery("forest", { array, from: offset, count: PAGE_ROW_COUNT }, { elementRef });
  const { total = 0, rows } = queryState.result?.data ?? {};
  if (rows?.length === 0 && offset > 0) setOffset(undefined);
  const formatName = (name: string): string => (omitsArrayName ? name.slice(array.length + 1, -1) : name);
  return (
    <div>
      <PageSelect total={total} offset={offset} onChange={setOffset} />
      <Figure
        title={title}
        height={computeForestHeight(rows?.length ?? 0)}
        plot={(pageRows, axis) =>
          createForestPlot(
            axis,
            pageRows.map((row) => ({ ...row, name: formatName(row.name) })),
            reference,
          )
        }
        args={rows && ([rows, axisTitle] as const)}
        queryState={queryState}
        elementRef={elementRef}
      />
    </div>
  );
}

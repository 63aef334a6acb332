import { useSignal } from "@preact/signals";
import type { ComponentChildren, RefObject, VNode } from "preact";
import { useRef } from "preact/hooks";

/** Equals the row height in the style sheet. */
const ROW_HEIGHT = 26;
const PAGE_ROW_COUNT = 60;
/** Browsers cannot lay out much taller elements, so a longer list scrolls proportionally. */
const MAX_SCROLL_HEIGHT = 8_000_000;

interface RowWindow {
  elementRef: RefObject<HTMLDivElement | null>;
  /** The rows to query. */
  page: { from: number; count: number };
  updatePage(totalRowCount: number): void;
}

/** Tracks which rows of a `VirtualTable` are scrolled into view. */
export function useRowWindow(): RowWindow {
  const elementRef = useRef<HTMLDivElement>(null);
  const [from, count] = [useSignal(0), useSignal(PAGE_ROW_COUNT)];

  function updatePage(totalRowCount: number): void {
    const { scrollTop, scrollHeight, clientHeight } = elementRef.current as HTMLElement;
    const isProportional = totalRowCount * ROW_HEIGHT > MAX_SCROLL_HEIGHT;
    count.value = isProportional ? Math.floor(clientHeight / ROW_HEIGHT) - 1 : PAGE_ROW_COUNT;
    from.value = isProportional
      ? Math.round((scrollTop / (scrollHeight - clientHeight)) * (totalRowCount - count.value))
      : Math.max(0, 10 * Math.floor(scrollTop / ROW_HEIGHT / 10) - 20);
  }

  return { elementRef, page: { from: from.value, count: count.value }, updatePage };
}

interface VirtualTableProps {
  label: string;
  rowWindow: RowWindow;
  headings: ComponentChildren;
  /** The index of the first of `rows`, among `total`. */
  from: number;
  total: number;
  rows: VNode[];
}

function Spacer({ height }: { height: number }): VNode | null {
  return height > 0 ? <tr aria-hidden style={{ height: `${height}px` }} /> : null;
}

/** A table that renders one page of rows, so that its cost does not depend on `total`. */
export function VirtualTable({ label, rowWindow, headings, from, total, rows }: VirtualTableProps): VNode {
  const { elementRef, updatePage } = rowWindow;
  const spacerHeight = Math.max(0, Math.min(total * ROW_HEIGHT, MAX_SCROLL_HEIGHT) - rows.length * ROW_HEIGHT);
  const topHeight =
    total * ROW_HEIGHT > MAX_SCROLL_HEIGHT
      ? Math.min(elementRef.current?.scrollTop ?? 0, spacerHeight)
      : from * ROW_HEIGHT;
  return (
    <div
      class="scroller virtual"
      ref={elementRef}
      tabIndex={0}
      role="group"
      aria-label={label}
      onScroll={() => updatePage(total)}
    >
      <table>
        <thead>
          <tr>{headings}</tr>
        </thead>
        <tbody>
          <Spacer height={topHeight} />
          {rows}
          <Spacer height={spacerHeight - topHeight} />
        </tbody>
      </table>
    </div>
  );
}

import type { VNode } from "preact";
import type { QuantityReport } from "../../src/core/results/quantity-report";
import type { ListedRow } from "../../src/core/results/queries/listing";
import {
  formatSummaryCells,
  getSummaryColumns,
  listMissingValueReasons,
  type SummaryColumn,
} from "../../src/core/results/summary-table";
import { DASH } from "../../src/core/text/numbers";
import { formatCount, formatInteger } from "../../src/core/text/text";
import { Checkbox, TextInput } from "../components/controls/toolkit";
import { ErrorMessage } from "../components/error-message";
import { revealMainCharts } from "../components/main-charts";
import { QuantityRow } from "../components/quantity-row";
import { StatusIcon } from "../components/status-icon";
import { useRowWindow, VirtualTable } from "../components/virtual-table";
import { getMetadata } from "../state/analysis";
import { useMemory } from "../state/memory";
import { getDisplayedRequest } from "../state/request";
import { selectedQuantity, updateSelection } from "../state/selection";
import { useQuery } from "../state/use-query";

const MIN_SEARCHABLE_COUNT = 9;
const DIAGNOSTIC_FIELDS = ["rhat", "essBulk", "essTail"];

interface RowProps {
  row: ListedRow;
  columns: SummaryColumn[];
  usesDraws: boolean;
  onToggleFold(fold: string): void;
}

function SummaryRow({ row, columns, usesDraws, onToggleFold }: RowProps): VNode {
  function renderCells(report?: QuantityReport, fields?: string[]): VNode[] {
    const cells = report && formatSummaryCells(report, usesDraws);
    return columns.map(({ field }) => {
      const text = cells && (fields?.includes(field) ?? true) ? cells[field] : "";
      return (
        <td title={text === DASH ? (report?.reasons?.[field] ?? "Only an exact posterior has one.") : undefined}>
          {text}
        </td>
      );
    });
  }

  if ("fold" in row) {
    return (
      <tr onClick={() => onToggleFold(row.fold)}>
        <th scope="row">
          {row.worst && <StatusIcon status={row.health} />}
          <button class="name" aria-expanded={row.open} title="The figures are those of its worst element.">
            {`${row.open ? "▾" : "▸"} ${row.fold} (${formatInteger(row.size)})`}
          </button>
        </th>
        {renderCells(row.worst, DIAGNOSTIC_FIELDS)}
      </tr>
    );
  }
  const { name } = row.report;

  function showQuantity(): void {
    updateSelection({ quantity: name });
    revealMainCharts();
  }

  return (
    <tr
      class={`${row.nested ? "nested " : ""}${name === selectedQuantity.value ? "selected" : ""}`}
      onClick={showQuantity}
    >
      <th scope="row">
        <StatusIcon status={row.health} />
        <button class="name" title={row.meaning ? `${name}: ${row.meaning}` : name}>
          {name}
        </button>
      </th>
      {renderCells(row.report)}
    </tr>
  );
}

function SummaryTable(): VNode {
  const { sampled, quantityCount } = getMetadata();
  const { exactMarginals } = getMetadata().capabilities;
  const [storedSearch = "", setSearch] = useMemory<string>("summarySearch");
  const [openFolds = [], setOpenFolds] = useMemory<string[]>("openFolds");
  const [usesDraws = false, setUsesDraws] = useMemory<boolean>("summaryUsesDraws");
  const isSearchable = quantityCount >= MIN_SEARCHABLE_COUNT;
  const search = isSearchable ? storedSearch : "";
  const rowWindow = useRowWindow();
  const { result, error, retry } = useQuery("listing", { search, open: openFolds, ...rowWindow.page }, rowWindow);
  const { from = 0, total = 0, rows = [] } = result?.data ?? {};

  // For draws from a file, convergence matters before the estimates.
  const getPriority = ({ field }: SummaryColumn): number => Number(!sampled && DIAGNOSTIC_FIELDS.includes(field));
  const columns = getSummaryColumns(getDisplayedRequest().level, exactMarginals && !usesDraws).toSorted(
    (a, b) => getPriority(b) - getPriority(a),
  );
  const headings = (
    <>
      <th scope="col" title="Click one to see its charts.">
        {sampled ? "Quantity" : "Quantity, worst first"}
      </th>
      {columns.map(({ heading, explanation }) => (
        <th scope="col" title={explanation}>
          {heading}
        </th>
      ))}
    </>
  );
  const toggleFold = (fold: string): void =>
    setOpenFolds(openFolds.includes(fold) ? openFolds.filter((other) => other !== fold) : [...openFolds, fold]);
  const tableRows = rows.map((row) => (
    <SummaryRow
      key={"fold" in row ? `fold:${row.fold}` : `quantity:${row.report.name}`}
      row={row}
      columns={columns}
      usesDraws={usesDraws}
      onToggleFold={toggleFold}
    />
  ));
  const reasons = new Set(rows.flatMap((row) => ("report" in row ? listMissingValueReasons(row.report) : [])));

  function handleSearch(text: string): void {
    rowWindow.elementRef.current?.scrollTo({ top: 0 });
    setSearch(text);
  }

  return (
    <section class="summary">
      {isSearchable && (
        <div class="form">
          <div class="text-field wide">
            <TextInput
              label={`Search ${formatCount(quantityCount, "quantity", "quantities")}`}
              value={search}
              onInput={handleSearch}
            />
          </div>
        </div>
      )}
      {error !== undefined && <ErrorMessage message={error} onRetry={retry} />}
      <VirtualTable
        label="Summary table"
        rowWindow={rowWindow}
        headings={headings}
        from={from}
        total={total}
        rows={tableRows}
      />
      {result && total === 0 && <p class="note">No quantity matches.</p>}
      {[...reasons].map((reason) => (
        <p class="note">{`${DASH} ${reason}`}</p>
      ))}
      <p class="note">A tick says that the chains converged, not that the model suits the data.</p>
      {exactMarginals && (
        <Checkbox
          label="Show the draws' figures in place of the exact ones"
          checked={usesDraws}
          onChange={setUsesDraws}
        />
      )}
    </section>
  );
}

/** The table of all quantities, then the charts of the featured ones other than the selected. */
export function SummaryTab(): VNode {
  const names = getMetadata().featured.filter((name) => name !== selectedQuantity.value);
  return (
    <>
      <SummaryTable />
      {names.map((name) => (
        <QuantityRow key={name} name={name} heading={<h2>{name}</h2>} />
      ))}
    </>
  );
}

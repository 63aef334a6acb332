import type { ComponentType, VNode } from "preact";
import type { Description } from "../../src/core/results/description";
import { formatPercent } from "../../src/core/text/numbers";
import { getMetadata } from "../state/analysis";
import { isEditor } from "../state/host";
import { useMemory } from "../state/memory";
import { getDisplayedRequest, previewPatch } from "../state/request";
import { useQuery } from "../state/use-query";
import { openTab } from "../tabs/tabs";
import { ErrorBoundary } from "./error-message";
import { ChainsForm } from "./forms/chains-form";
import { FormatFields } from "./forms/format-fields";
import { LevelForm } from "./forms/level-form";
import { LazyModelForm } from "./forms/lazy-model-form";
import { ReadingForm } from "./forms/reading-form";
import { SourceForm } from "./forms/source-form";

interface SetupPart {
  id: keyof Description | "level";
  /** A click opens this form under the line, or else the tab with the title `tab`. */
  Form?: ComponentType;
  tab?: string;
  isEditable?(): boolean;
}

const PARTS: SetupPart[] = [
  { id: "source", Form: SourceForm, isEditable: () => isEditor },
  { id: "rows", Form: ReadingForm, isEditable: () => getMetadata().data?.table !== undefined },
  { id: "model", Form: LazyModelForm, isEditable: () => isEditor },
  { id: "prior", tab: "Prior" },
  { id: "chains", Form: ChainsForm },
  { id: "level", Form: LevelForm },
];

/** What was analyzed, as a line of parts. Each part opens the controls that change it. */
export function SetupLine(): VNode {
  const [openId, setOpenId] = useMemory<SetupPart["id"]>("openForm");
  const isDragging = previewPatch.value !== undefined;
  const { result } = useQuery("outline", undefined, { isEnabled: isDragging });
  const { description } = isDragging && result ? result.data : getMetadata();
  const texts = { ...description, level: `${formatPercent(getDisplayedRequest().level)} intervals` };
  const parts = PARTS.filter(({ id }) => texts[id]);
  const { file, formula } = getDisplayedRequest();
  const openPart = parts.find(({ id, isEditable }) => id === openId && isEditable?.() !== false);
  // A formula names its own columns, so the source has no form of its own.
  const OpenForm =
    openPart?.id === "source" && file !== undefined && formula !== undefined ? LazyModelForm : openPart?.Form;
  const canGrow =
    isEditor && file !== undefined && formula === undefined && getDisplayedRequest().logDensity === undefined;
  return (
    <section class="setup">
      <div class="chips" role="group" aria-label="What was analysed">
        {parts.map(({ id, Form, tab, isEditable }) =>
          isEditable?.() === false ? (
            <span key={id} class="chip">
              {texts[id]}
            </span>
          ) : (
            <button
              key={id}
              class="chip"
              title={texts[id]}
              aria-expanded={Form && id === openId}
              onClick={() => (tab ? openTab(tab) : setOpenId(id === openId ? undefined : id))}
            >
              {texts[id]}
            </button>
          ),
        )}
        {canGrow && openId !== "model" && (
          <button class="chip add" onClick={() => setOpenId("model")}>
            + Adjust for other columns
          </button>
        )}
      </div>
      {OpenForm && (
        <div class="drawer">
          <ErrorBoundary key={openId}>
            {openId === "source" && <FormatFields />}
            <OpenForm />
          </ErrorBoundary>
        </div>
      )}
    </section>
  );
}

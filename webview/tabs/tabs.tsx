import type { ComponentType, TargetedKeyboardEvent, VNode } from "preact";
import type { AnalysisMetadata } from "../../src/core/results/queries/metadata";
import { ErrorBoundary } from "../components/error-message";
import { PlottedGroupContext } from "../components/figure/figure";
import { createLazyComponent } from "../components/lazy";
import { getSelectedGroupLabel } from "../components/selectors";
import { getMetadata } from "../state/analysis";
import { selectedTab, updateSelection } from "../state/selection";
import { ArraysTab } from "./arrays";
import { BayesFactorTab } from "./bayes-factor";
import { CoefficientsTab } from "./coefficients";
import { ConvergenceTab } from "./convergence";
import { DecisionTab } from "./decision";
import { FitTab } from "./fit";
import { GibbsStepsTab } from "./gibbs-steps";
import { GroupsTab } from "./groups";
import { JointTab } from "./joint";
import { LooTab } from "./loo";
import { MethodsTab } from "./methods";
import { PairsTab } from "./pairs";
import { PredictTab } from "./predict";
import { RegressionFitTab } from "./regression-fit";
import { SummaryTab } from "./summary";
import { UnitsTab } from "./units";
import { getDisplayedRequest } from "../state/request";

const PriorTab = createLazyComponent(async () => (await import("./prior")).PriorTab);

interface Tab {
  /** Also identifies the tab in a selection. */
  title: string;
  /** Tabs with the same `group` share one entry in the tab list. */
  group?: string;
  Component: ComponentType;
  /** Whether its charts plot only the selected group. */
  plotsOneGroup?: boolean;
  isAvailable?(metadata: AnalysisMetadata): boolean;
}

const TABS: Tab[] = [
  { title: "Summary", Component: SummaryTab },
  { title: "Groups", Component: GroupsTab, isAvailable: ({ data }) => (data?.comparedLabels.length ?? 0) > 1 },
  { title: "Coefficients", Component: CoefficientsTab, isAvailable: ({ capabilities }) => capabilities.formula },
  { title: "Units", Component: UnitsTab, isAvailable: ({ capabilities }) => capabilities.unitEffects },
  { title: "Predict", Component: PredictTab, isAvailable: ({ capabilities }) => capabilities.formula },
  { title: "Arrays", Component: ArraysTab, isAvailable: ({ sampled, arrays }) => !sampled && arrays.length > 0 },
  { title: "Decision", Component: DecisionTab },
  { title: "Fit", Component: FitTab, plotsOneGroup: true, isAvailable: ({ capabilities }) => capabilities.fit },
  {
    title: "Fit",
    Component: RegressionFitTab,
    isAvailable: ({ capabilities }) => capabilities.formula && getDisplayedRequest().summaryTable === undefined,
  },
  {
    title: "Prior",
    Component: PriorTab,
    plotsOneGroup: true,
    isAvailable: ({ capabilities }) => capabilities.priorChoice,
  },
  {
    title: "Bayes factor",
    Component: BayesFactorTab,
    isAvailable: ({ capabilities }) => capabilities.bayesFactor,
  },
  {
    title: "Joint",
    group: "Workings",
    Component: JointTab,
    plotsOneGroup: true,
    isAvailable: ({ capabilities }) => capabilities.joint,
  },
  {
    title: "Gibbs steps",
    group: "Workings",
    Component: GibbsStepsTab,
    plotsOneGroup: true,
    isAvailable: ({ capabilities }) => capabilities.gibbsSteps,
  },
  {
    title: "Methods",
    group: "Workings",
    Component: MethodsTab,
    plotsOneGroup: true,
    isAvailable: ({ capabilities }) => capabilities.methodChoice,
  },
  { title: "Convergence", group: "Diagnostics", Component: ConvergenceTab },
  { title: "Pairs", group: "Diagnostics", Component: PairsTab, isAvailable: ({ quantityCount }) => quantityCount > 1 },
  {
    title: "Leave-one-out",
    group: "Diagnostics",
    Component: LooTab,
    isAvailable: ({ capabilities }) => capabilities.loo,
  },
];

const TABS_ID = "tabs";
/** Opening a tab scrolls the page if fewer pixels of it are visible. */
const MIN_VISIBLE_HEIGHT = 360;

export function openTab(title: string): void {
  updateSelection({ tab: title });
  const element = document.getElementById(TABS_ID) as HTMLElement;
  if (window.innerHeight - element.getBoundingClientRect().top < MIN_VISIBLE_HEIGHT) element.scrollIntoView();
}

interface TabListProps {
  label: string;
  class: string;
  /** `title` is the tab that the entry opens. */
  entries: { text: string; title: string; isSelected: boolean }[];
}

function TabList({ label, entries, ...props }: TabListProps): VNode {
  function handleKeyDown(event: TargetedKeyboardEvent<HTMLElement>): void {
    const index = entries.findIndex(({ isSelected }) => isSelected);
    const targets: Record<string, number> = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 };
    if (!(event.key in targets)) return;
    event.preventDefault();
    const nextIndex = (targets[event.key] + entries.length) % entries.length;
    openTab(entries[nextIndex].title);
    (event.currentTarget.children[nextIndex] as HTMLElement).focus();
  }
  return (
    <div class={props.class} role="tablist" aria-label={label} onKeyDown={handleKeyDown}>
      {entries.map(({ text, title, isSelected }) => (
        <button
          key={text}
          role="tab"
          aria-selected={isSelected}
          tabIndex={isSelected ? 0 : -1}
          onClick={() => openTab(title)}
        >
          {text}
        </button>
      ))}
    </div>
  );
}

export function Tabs(): VNode {
  const tabs = TABS.filter(({ isAvailable }) => isAvailable?.(getMetadata()) ?? true);
  const current = tabs.find(({ title, group }) => [title, group ?? title].includes(selectedTab.value ?? "")) ?? tabs[0];
  const listSiblings = (tab: Tab): Tab[] =>
    tabs.filter((other) => other === tab || (tab.group && other.group === tab.group));
  const entries = tabs
    .filter((tab) => listSiblings(tab)[0] === tab)
    .map((tab) => {
      const siblings = listSiblings(tab);
      const isSelected = siblings.includes(current);
      return {
        text: siblings.length > 1 ? (tab.group as string) : tab.title,
        title: (isSelected ? current : tab).title,
        isSelected,
      };
    });
  const subEntries = listSiblings(current).map(({ title }) => ({
    text: title,
    title,
    isSelected: title === current.title,
  }));
  return (
    <div id={TABS_ID}>
      <TabList label="Sections" class="tabs" entries={entries} />
      {subEntries.length > 1 && <TabList label={current.group as string} class="subtabs" entries={subEntries} />}
      <div class="panel" role="tabpanel" aria-label={current.title}>
        <ErrorBoundary key={current.title}>
          <PlottedGroupContext.Provider value={current.plotsOneGroup ? getSelectedGroupLabel() : undefined}>
            <current.Component />
          </PlottedGroupContext.Provider>
        </ErrorBoundary>
      </div>
    </div>
  );
}

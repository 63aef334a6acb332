import type { VNode } from "preact";
import type { AnalysisRequest } from "../../../src/core/spec/request";
import { formatList } from "../../../src/core/text/text";
import { RESET_GROUP_REFERENCES } from "../../state/patches";
import { changeRequest, getEditedRequest, type Patch } from "../../state/request";
import { NumberSetting, PatchNumberField, PatchTextField, TextSetting } from "../controls/request-fields";
import { Button } from "../controls/toolkit";
import { LocationLink } from "../location-link";
import { ColumnsForm } from "./columns-form";

type FieldProps<Field extends keyof AnalysisRequest> = Required<Pick<AnalysisRequest, Field>>;

interface TypedGroupsFormProps<Group> {
  field: "summaries" | "counts";
  groups: Group[];
  numbers: { key: keyof Group; label: string; isCount?: boolean }[];
}

/** A row of boxes for each group of typed summaries or counts. */
function TypedGroupsForm<Group extends { name?: string }>({
  field,
  groups,
  numbers,
}: TypedGroupsFormProps<Group>): VNode {
  const createPatch = (index: number, change: object): Patch => ({
    [field]: groups.with(index, { ...groups[index], ...change }),
  });
  const replaceGroups = (next: Group[]): void => void changeRequest({ ...RESET_GROUP_REFERENCES, [field]: next });
  return (
    <>
      {groups.map((group, index) => (
        <div class="form" role="group" aria-label={`Group ${index + 1}`}>
          <PatchTextField
            label="Name"
            scope={String(index)}
            value={group.name}
            createPatch={(name) => ({ ...RESET_GROUP_REFERENCES, ...createPatch(index, { name }) })}
          />
          {numbers.map(({ key, label, isCount }) => (
            <PatchNumberField
              label={label}
              scope={String(index)}
              isCount={isCount}
              value={group[key] as number}
              createPatch={(value) => createPatch(index, { [key]: value })}
            />
          ))}
          {groups.length > 1 && <Button onClick={() => replaceGroups(groups.toSpliced(index, 1))}>Remove</Button>}
        </div>
      ))}
      <div class="form">
        <Button onClick={() => replaceGroups([...groups, { ...groups[0], name: undefined }])}>Add a group</Button>
      </div>
    </>
  );
}

function SummariesForm({ summaries }: FieldProps<"summaries">): VNode {
  const numbers = (["n", "mean", "sd"] as const).map((key) => ({ key, label: key, isCount: key === "n" }));
  return <TypedGroupsForm field="summaries" groups={summaries} numbers={numbers} />;
}

function CountsForm({ counts }: FieldProps<"counts">): VNode {
  const labels = getEditedRequest().model === "poisson" ? ["Events", "Exposure"] : ["Successes", "Trials"];
  const numbers = (["count", "total"] as const).map((key, index) => ({ key, label: labels[index], isCount: true }));
  return <TypedGroupsForm field="counts" groups={counts} numbers={numbers} />;
}

function SimulationForm({ simulate }: FieldProps<"simulate">): VNode {
  const labels = { n: "Values", mu: "True μ", sigma: "True σ" };
  return (
    <div class="form">
      {(["n", "mu", "sigma"] as const).map((field) => (
        <PatchNumberField
          label={labels[field]}
          isCount={field === "n"}
          value={simulate[field]}
          createPatch={(value) => ({ simulate: { ...simulate, [field]: value } })}
        />
      ))}
      <NumberSetting label="Seed" field="seed" isCount />
    </div>
  );
}

function DensityForm({ params }: FieldProps<"params">): VNode {
  return (
    <>
      <div class="form">
        <TextSetting label="Log density" field="logDensity" isWide />
      </div>
      <div class="form">
        {params.map((parameter, index) =>
          (["low", "high"] as const).map((bound) => (
            <PatchNumberField
              label={`${parameter.name} ${bound === "low" ? "from" : "to"}`}
              value={parameter[bound]}
              createPatch={(value) => ({ params: params.with(index, { ...parameter, [bound]: value }) })}
            />
          )),
        )}
      </div>
    </>
  );
}

/** The controls of whichever source of data the request has. */
export function SourceForm(): VNode {
  const { summaries, counts, simulate, logDensity, params = [], chainFiles, summaryTable, values } = getEditedRequest();
  if (summaries) return <SummariesForm summaries={summaries} />;
  if (counts) return <CountsForm counts={counts} />;
  if (simulate) return <SimulationForm simulate={simulate} />;
  if (logDensity !== undefined) return <DensityForm params={params} />;
  if (values) return <p class="note">The numbers are {formatList(values.map(String), 40)}.</p>;
  const files = chainFiles ?? (summaryTable === undefined ? undefined : [summaryTable]);
  if (!files) return <ColumnsForm />;
  return (
    <>
      <ul class="plain">
        {files.map((file) => (
          <li>
            <LocationLink file={file} line={1} text={file} />
          </li>
        ))}
      </ul>
      {summaryTable !== undefined && (
        <div class="form">
          <TextSetting label="Formula" field="formula" placeholder="mean ~ arm + (1 | site)" isWide />
        </div>
      )}
    </>
  );
}

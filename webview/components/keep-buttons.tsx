import type { VNode } from "preact";
import type { ViewState } from "../../src/protocol/view";
import { host } from "../state/host";
import { Button } from "./controls/toolkit";

/** Keeps the displayed fit, and sets it beside those that were kept before. */
export function KeepButtons({
  kept: { isCurrent, otherCount } = { isCurrent: false, otherCount: 0 },
}: Pick<ViewState, "kept">): VNode {
  return (
    <>
      {otherCount > 0 && (
        <Button isPrimary title="Set this fit beside the kept ones" onClick={() => host.compareWithKeptFits()}>
          {`Compare (${otherCount + 1})`}
        </Button>
      )}
      <Button
        title={
          isCurrent
            ? "Now change the model, and compare. Click to discard this fit"
            : "Keep this fit, to compare it with the next"
        }
        onClick={() => host.keepFit()}
      >
        {isCurrent ? "Kept ✓" : "Keep fit"}
      </Button>
    </>
  );
}

import type { VNode } from "preact";
import { PercentSetting } from "../controls/request-fields";

export function LevelForm(): VNode {
  return (
    <>
      <div class="form">
        <PercentSetting label="Probability of the intervals" field="level" />
      </div>
      <p class="note">The answer and the shading use the equal-tailed interval. The table also gives the shortest.</p>
    </>
  );
}

import type { Prior } from "../../../spec/request";
import { conjugate } from "./conjugate";
import { flat } from "./flat";
import { independent } from "./independent";
import type { PriorFamily, PriorByKind } from "./prior";
import { reference } from "./reference";

const PRIORS: { [Kind in Prior["kind"]]: PriorFamily<PriorByKind<Kind>> } = { reference, flat, conjugate, independent };

export const PRIOR_KINDS = Object.keys(PRIORS) as Prior["kind"][];

export function getPriorFamily({ kind }: Pick<Prior, "kind">): PriorFamily {
  return PRIORS[kind];
}

import type { GroupModelId } from "../../spec/request";
import { bernoulli } from "../conjugate/bernoulli";
import { binomial } from "../conjugate/binomial";
import { lognormal } from "../conjugate/lognormal";
import type { GroupModel } from "./group-model";
import { normal } from "../conjugate/normal";
import { poisson } from "../conjugate/poisson";
import { student } from "../student/student";

export const MODELS: Record<GroupModelId, GroupModel> = { normal, student, lognormal, bernoulli, binomial, poisson };

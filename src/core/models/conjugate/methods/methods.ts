import type { MethodId } from "../../../spec/request";
import { composition } from "./composition";
import { direct } from "./direct";
import { gibbs } from "./gibbs";
import { gridMethod } from "./grid-method";
import type { Method } from "./method";

export const METHODS: Record<MethodId, Method> = { gibbs, composition, direct, grid: gridMethod };

import { gammaln, normalCdf } from "../math/special";

/** The functions of the expression language. A map, so that no inherited name such as `constructor` is found. */
export const FUNCTIONS = new Map<string, (...values: number[]) => number>(
  Object.entries({
    abs: Math.abs,
    atan: Math.atan,
    ceil: Math.ceil,
    cos: Math.cos,
    exp: Math.exp,
    expm1: Math.expm1,
    floor: Math.floor,
    inv_logit: (x: number) => 1 / (1 + Math.exp(-x)),
    is_na: (x: number) => +Number.isNaN(x),
    lgamma: (x: number) => gammaln(x),
    log: Math.log,
    log10: Math.log10,
    log1p: Math.log1p,
    log2: Math.log2,
    logit: (p: number) => Math.log(p / (1 - p)),
    max: Math.max,
    min: Math.min,
    pnorm: (x: number) => normalCdf(x),
    pow: Math.pow,
    round: (x: number) => Math.sign(x) * Math.round(Math.abs(x)),
    sign: Math.sign,
    sin: Math.sin,
    sqrt: Math.sqrt,
    tan: Math.tan,
    tanh: Math.tanh,
  }),
);

export const CONSTANTS = new Map(Object.entries({ true: 1, false: 0, TRUE: 1, FALSE: 0, pi: Math.PI }));

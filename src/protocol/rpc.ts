import { type BirpcReturn, createBirpc } from "birpc";
import { type Failure, fromFailure, toFailure } from "../core/errors";

export interface Channel {
  post(message: unknown): unknown;
  on(listener: (message: unknown) => void): unknown;
}

/** The functions of the other end. Each returns a promise; `.asEvent(…)` calls one without waiting for a response. */
export type Remote<Functions extends object> = BirpcReturn<Functions, object>;

/** birpc's message, with the arguments in `a` and a thrown error in `e`. */
interface RpcMessage {
  a?: unknown[];
  e?: unknown;
}

/** Connects `localFunctions` to the other end of `channel`. Calls have no timeout, and an InputError stays one. */
export function createRpc<RemoteFunctions extends object>(
  localFunctions: object,
  channel: Channel,
): Remote<RemoteFunctions> {
  return createBirpc<RemoteFunctions, object>(localFunctions, {
    ...channel,
    timeout: -1,
    bind: "functions",
    serialize: (message: RpcMessage) => (message.e ? { ...message, e: toFailure(message.e) } : message),
    // A webview's messages are JSON, in which an undefined argument becomes null.
    deserialize: (message: RpcMessage) => ({
      ...message,
      a: message.a?.map((argument) => argument ?? undefined),
      e: message.e && fromFailure(message.e as Failure),
    }),
  });
}

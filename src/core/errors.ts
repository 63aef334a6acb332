/** A way out of an ambiguous file: the editor offers it as a button, the command line names its option. */
export interface Choice {
  label: string;
  /** The fields of the request to set. Null removes a field. */
  change: Record<string, string | number | boolean | string[] | number[][] | null>;
}

/** Invalid input. Its message names the cause, the location and the remedy. */
export class InputError extends Error {
  constructor(
    message: string,
    readonly choices: Choice[] = [],
  ) {
    super(message);
  }
}

/** The files are a sampler's, but none has a draw yet. Reading them again later may succeed. */
export class NoDrawsYetError extends InputError {}

/** An error as plain data, so that it can cross to another thread or page. */
export interface Failure {
  message: string;
  /** Only internal errors carry a stack. */
  stack?: string;
  choices?: Choice[];
  /** Set for a `NoDrawsYetError`. */
  isPending?: boolean;
}

export function toFailure(error: unknown): Failure {
  if (error instanceof NoDrawsYetError) return { message: error.message, isPending: true };
  if (error instanceof InputError) return { message: error.message, choices: error.choices };
  if (error instanceof RangeError && /allocation failed/i.test(error.message)) {
    return { message: "There is not enough memory for this run. Ask for fewer draws, chains or groups." };
  }
  return error instanceof Error
    ? { message: error.message, stack: error.stack ?? "" }
    : { message: String(error), stack: "" };
}

export function fromFailure({ message, stack, choices, isPending }: Failure): Error {
  if (isPending) return new NoDrawsYetError(message);
  return stack === undefined ? new InputError(message, choices) : Object.assign(new Error(message), { stack });
}

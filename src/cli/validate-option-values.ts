import type { Command } from "commander";
import { InputError } from "../core/errors";

/** A negative number, `-` and an expression such as `-x^2` are values. */
const OPTION_PATTERN = /^(--([a-z][a-z-]*(=.*)?)?|-[hV])$/s;

/** Commander takes the next argument as an option's value even if it is an option, as in `--html --json`. */
export function validateOptionValues(command: Command, args: string[]): void {
  const valueFlags = command.options.filter(({ required }) => required).map(({ long }) => long);
  for (const [index, arg] of args.entries()) {
    if (arg === "--") return;
    const nextArg = args[index + 1] ?? "";
    if (valueFlags.includes(arg) && OPTION_PATTERN.test(nextArg))
      throw new InputError(
        `${arg} needs a value, and is followed by ${nextArg}. If that is the value, write ${arg}=${nextArg}.`,
      );
  }
}

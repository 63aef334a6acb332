import * as v from "valibot";
import type { BenchmarkTool } from "./benchmark-tool";

const schema = v.object({
  results: v.array(
    v.object({
      command: v.string(),
      times: v.array(v.number()),
      exit_codes: v.optional(v.array(v.nullable(v.number())), []),
    }),
  ),
});

/** `hyperfine --export-json`. */
export const HYPERFINE: BenchmarkTool = {
  name: "hyperfine",
  repetitionAdvice: "Run it with --runs 10 or more.",
  read(document) {
    const { success, output } = v.safeParse(schema, document);
    if (!success) return undefined;
    return output.results.map(({ command, times, exit_codes: exitCodes }) => {
      const failureCount = exitCodes.filter((code) => code !== 0).length;
      const warning = `failed in ${failureCount} of its ${times.length} runs, whose times are included`;
      return { name: command, times, warning: failureCount > 0 ? warning : undefined };
    });
  },
};

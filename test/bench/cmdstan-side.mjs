import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createStansummarySide } from "./cases/draws.mjs";
import { measureProcess } from "./measure.mjs";
import { CACHE, getPeerFilePath } from "./paths.mjs";
import { compileStanModel, findCmdStan } from "./peers.mjs";

/** Four chains of the model `peers/${name}.stan` on `data`. Only the sampling is timed, not the summary. */
export function createCmdStanSide(name, data, drawCount) {
  const { version } = findCmdStan();
  const [dataPath, stem] = [join(CACHE, `${name}.json`), join(CACHE, `${name}-draws`)];
  writeFileSync(dataPath, JSON.stringify(data));
  return {
    label: `CmdStan ${version}`,
    command: ["sh", getPeerFilePath("sample.sh"), compileStanModel(name), dataPath, stem, String(drawCount)],
    read() {
      const summary = createStansummarySide([1, 2, 3, 4].map((chain) => `${stem}_${chain}.csv`));
      summary.before();
      measureProcess(summary.command);
      return summary.read();
    },
  };
}

// Writes the library's types as one file. Those of its dependencies are inlined, since the package installs none.
import { writeFileSync } from "node:fs";
import { generateDtsBundle } from "dts-bundle-generator";

const [declarations] = generateDtsBundle([
  {
    filePath: "src/index.ts",
    libraries: { inlinedLibraries: ["valibot"] },
    output: { noBanner: true, exportReferencedTypes: false },
  },
]);
writeFileSync("dist/index.d.ts", declarations);

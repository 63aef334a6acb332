// npm run package [-- --repository URL]. The default URL is the `repository` of package.json, if it has one.
import { parseArgs } from "node:util";
import { packageExtension } from "./vsix.mjs";

packageExtension(parseArgs({ options: { repository: { type: "string" } } }).values.repository);

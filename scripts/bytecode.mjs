import { readFileSync, writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";

/** esbuild escapes strings but not regular expressions, and one character beyond ASCII makes the whole source slow to read. */
function escapeNonAscii(source) {
  return source.replace(/\\[ -~]|\\?([\u0080-\uffff])/g, (match, character) =>
    character ? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}` : match,
  );
}

/** Rewrites a bundle in ASCII and compiles its every function, under the name by which src/engine/launch.ts looks for the result. */
export function writeBytecode(stem) {
  const source = escapeNonAscii(readFileSync(`${stem}.bundle.js`, "utf8"));
  writeFileSync(`${stem}.bundle.js`, source);
  setFlagsFromString("--no-lazy");
  const script = new Script(source);
  // V8 accepts bytecode only under the flags with which it was saved.
  setFlagsFromString("--lazy");
  writeFileSync(`${stem}.${process.version}-${process.platform}-${process.arch}.bytecode`, script.createCachedData());
}

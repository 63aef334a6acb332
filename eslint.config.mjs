import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default typescript.config(
  { ignores: ["dist", ".cache", ".vscode-test"] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: {
      eqeqeq: "error",
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
    },
  },
  {
    files: ["src/**", "webview/**"],
    rules: {
      "no-eval": "error",
      "no-new-func": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Users' text stays text: use JSX.",
        })),
      ],
      "@typescript-eslint/explicit-module-boundary-types": "error",
    },
  },
  { files: ["**/*.cjs"], rules: { "@typescript-eslint/no-require-imports": "off" } },
  { files: ["src/core/**"], rules: { "no-restricted-globals": ["error", "process", "Buffer", "document", "window"] } },
  {
    files: ["webview/**"],
    ignores: ["webview/components/controls/toolkit.tsx"],
    rules: { "no-restricted-imports": ["error", { patterns: ["@vscode/webview-ui-toolkit*"] }] },
  },
);

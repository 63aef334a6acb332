// Holds the layers of docs/architecture.md. Type-only imports count too.

/** The directories of `src/core`, from the lowest layer up. Each may import only from the layers before it. */
const CORE_LAYERS = [
  ["math"],
  ["text"],
  ["distributions", "expression"],
  ["data"],
  ["formula"],
  ["families"],
  ["spec"],
  ["draws"],
  ["diagnostics", "samplers", "io"],
  ["models"],
  ["inference"],
  ["results"],
  ["format"],
];

const forbid = (name, from, to) => ({ name, severity: "error", from, to });
const matchAny = (prefix, names) => `^${prefix}(${names.join("|")})/`;

const coreRules = CORE_LAYERS.flatMap((layer, index) =>
  layer.map((directory) => {
    const forbidden = CORE_LAYERS.slice(index)
      .flat()
      .filter((other) => other !== directory);
    return forbid(`core-${directory}`, { path: `^src/core/${directory}/` }, { path: matchAny("src/core/", forbidden) });
  }),
);

module.exports = {
  forbidden: [
    forbid("no-cycles", {}, { circular: true }),
    ...coreRules,
    forbid("core-is-pure", { path: "^src/core/" }, { path: "^(src/(?!core/)|webview/)" }),
    forbid("no-node", { path: "^(src/(core|protocol)|webview)/" }, { dependencyTypes: ["core"] }),
    forbid("no-vscode", { pathNot: "^src/(editor/|extension\\.ts)" }, { path: "^vscode$|@types/vscode" }),
    forbid("protocol", { path: "^src/protocol/" }, { path: "^(src/(engine|cli|editor)|webview)/" }),
    forbid("engine", { path: "^src/engine/" }, { path: "^(src/(cli|editor)|webview)/" }),
    forbid("cli", { path: "^src/cli/" }, { path: "^(src/editor|webview)/" }),
    forbid("editor", { path: "^src/editor/" }, { path: "^(src/cli|webview)/" }),
    forbid("webview", { path: "^webview/" }, { path: "^src/(?!core/|protocol/)" }),
  ],
  options: { doNotFollow: { path: "node_modules" }, tsPreCompilationDeps: true },
};

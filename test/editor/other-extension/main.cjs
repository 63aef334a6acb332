const vscode = require("vscode");

async function callTool() {
  const input = { file: "link.csv" };
  const message = await vscode.lm.invokeTool("posteriorLens_analyzeTable", { input }).then(
    ({ content }) => JSON.parse(content[0].value).answer[0],
    (error) => `Rejected: ${error.message}`,
  );
  void vscode.window.showInformationMessage(message);
}

exports.activate = () => vscode.commands.registerCommand("other.callTool", callTool);

// Tells VS Code how to start Sconce's debugger.

const vscode = require("vscode");

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  context.subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory("sconce", {
      createDebugAdapterDescriptor({ workspaceFolder: folder }) {
        const program = vscode.workspace.getConfiguration("sconce", folder).get("path") || "sconce";
        return new vscode.DebugAdapterExecutable(program, ["debug"], { cwd: folder?.uri.fsPath });
      },
    }),
    vscode.debug.registerDebugAdapterTrackerFactory("sconce", {
      // VS Code itself says nothing of a program that is not on the PATH.
      createDebugAdapterTracker: () => ({
        onError({ message }) {
          if (message.includes("ENOENT")) vscode.window.showErrorMessage("Cannot find Sconce. Set sconce.path.");
        },
      }),
    }),
    vscode.debug.registerDebugConfigurationProvider("sconce", {
      // With no launch.json, there are no settings.
      resolveDebugConfiguration(folder, settings) {
        const program = folder ? "${workspaceFolder}" : "${file}";
        return settings.type ? settings : { ...settings, type: "sconce", request: "launch", name: "Game", program };
      },
    }),
  );
};

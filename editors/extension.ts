// Connects Visual Studio Code to `ticklet lsp` and `ticklet dap`.
import { execFileSync } from 'node:child_process';
import * as vscode from 'vscode';
import { LanguageClient } from 'vscode-languageclient/node';

let client: LanguageClient | undefined;
let restarted = Promise.resolve();

function command(): string {
  return vscode.workspace.getConfiguration('ticklet').get<string>('path') || 'ticklet';
}

function canRunCommand(): boolean {
  try {
    execFileSync(command(), ['--version']);
    return true;
  } catch {
    void vscode.window.showErrorMessage(
      `Cannot run "${command()}". Install Ticklet, or give its place in the setting ticklet.path.`,
    );
    return false;
  }
}

async function replaceServer(): Promise<void> {
  await deactivate();
  if (canRunCommand()) {
    const server = { command: command(), args: ['lsp'] };
    const documentSelector = ['file', 'untitled'].map((scheme) => ({ scheme, language: 'tks' }));
    client = new LanguageClient('ticklet', 'Ticklet', server, { documentSelector });
    await client.start();
  }
}

/** A setting can change while a server is still starting, so restarts take turns. */
function restartServer(): Promise<void> {
  restarted = restarted.then(replaceServer, replaceServer);
  return restarted;
}

/** With no launch.json, F5 runs the game that the open script belongs to. */
async function fillInLaunch(
  config: vscode.DebugConfiguration,
): Promise<vscode.DebugConfiguration | undefined> {
  const document = vscode.window.activeTextEditor?.document;
  if (!canRunCommand()) {
    return undefined;
  }
  if (config.request === 'attach' || config.program) {
    return config;
  }
  await restarted;
  if (!client || document?.languageId !== 'tks') {
    void vscode.window.showErrorMessage('Open a script, or set "program" in launch.json.');
    return undefined;
  }
  const textDocument = { uri: client.code2ProtocolConverter.asUri(document.uri) };
  const program = await client.sendRequest<string>('ticklet/mainScript', { textDocument });
  return { ...config, type: 'ticklet', request: 'launch', name: config.name || 'Run', program };
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  context.subscriptions.push(
    vscode.debug.registerDebugConfigurationProvider('ticklet', {
      resolveDebugConfiguration: (_folder, config) => fillInLaunch(config),
    }),
    vscode.debug.registerDebugAdapterDescriptorFactory('ticklet', {
      createDebugAdapterDescriptor: () => new vscode.DebugAdapterExecutable(command(), ['dap']),
    }),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration('ticklet.path')) {
        await restartServer();
      }
    }),
  );
  await restartServer();
}

export async function deactivate(): Promise<void> {
  const old = client;
  client = undefined;
  if (old?.isRunning()) {
    await old.stop();
  }
}

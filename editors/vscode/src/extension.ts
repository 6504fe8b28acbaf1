// Starts `shc lsp` and passes the settings on. Every feature is the server's.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { promisify } from "node:util";
import { commands, env, type ExtensionContext, type LogOutputChannel, window, workspace } from "vscode";
import { DidChangeConfigurationNotification, LanguageClient, State } from "vscode-languageclient/node";

import { locate } from "./locate";

let client: LanguageClient | undefined;
/** Starts and stops wait for each other, so that there is never a second server. */
let queue: Promise<void> = Promise.resolve();

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("shc", { log: true });
  const restart = (): Promise<void> => enqueue(() => stop().then(() => start(log)));
  context.subscriptions.push(
    log,
    commands.registerCommand("shc.restart", restart),
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("shc.path")) {
        await restart();
      } else if (change.affectsConfiguration("shc")) {
        await enqueue(sendSettings);
      }
    }),
  );
  void restart();
}

export function deactivate(): Promise<void> {
  return enqueue(stop);
}

function enqueue(step: () => Promise<void>): Promise<void> {
  queue = queue.then(step, step);
  return queue;
}

async function start(log: LogOutputChannel): Promise<void> {
  const setting = workspace.getConfiguration("shc").get<string | null>("path") ?? "";
  const trustedFolder = workspace.isTrusted ? workspace.workspaceFolders?.[0]?.uri.fsPath : undefined;
  const command = locate(setting, { home: homedir(), trustedFolder, environment: process.env });
  if (command === undefined) {
    const missing = setting ? `There is no program at "${setting}"` : "The shc program is not on PATH";
    void complain(`${missing}. Install shc, or say where it is in the setting shc.path.`);
    return;
  }
  // The client answers a program that exits at once with a pile of messages about a broken connection.
  try {
    await promisify(execFile)(command, ["lsp", "--help"], { timeout: 30_000 });
  } catch (error) {
    log.error(String(error));
    void complain(`"${command}" cannot run "lsp". Update shc, or correct the setting shc.path.`);
    return;
  }
  log.info(`Running ${command} lsp`);
  const documentSelector = ["file", "untitled"].flatMap((scheme) => [
    { scheme, language: "wgsl" },
    { scheme, language: "wesl" },
  ]);
  const options = { documentSelector, initializationOptions: settings, outputChannel: log };
  client = new LanguageClient("shc", "shc", { command, args: ["lsp"] }, options);
  await client.start();
}

async function stop(): Promise<void> {
  const old = client;
  client = undefined;
  // The client ends a server that does not answer, and has logged why.
  await old?.dispose().catch(() => undefined);
}

async function sendSettings(): Promise<void> {
  if (client?.state === State.Running) {
    await client.sendNotification(DidChangeConfigurationNotification.type, { settings: settings() });
  }
}

function settings(): unknown {
  return { shc: workspace.getConfiguration().get("shc") };
}

async function complain(message: string): Promise<void> {
  const choice = await window.showErrorMessage(message, "Open Settings", "Try Again");
  if (choice === "Open Settings") {
    // In a remote window the path is a setting of the remote machine, and the user's own page does not show it.
    const page = env.remoteName === undefined ? "openSettings" : "openRemoteSettings";
    await commands.executeCommand(`workbench.action.${page}`, { query: "shc.path" });
  } else if (choice === "Try Again") {
    await commands.executeCommand("shc.restart");
  }
}

// Finding the shc program. The system's own search is not used: it can reach the current folder, and so run a
// program that came with an untrusted workspace.

import { accessSync, constants, statSync } from "node:fs";
import * as path from "node:path";

export interface Places {
  home: string;
  /** Where a relative path starts. Absent if there is no folder, or it is not trusted. */
  trustedFolder: string | undefined;
  environment: NodeJS.ProcessEnv;
}

/** The absolute path of the program that the setting `shc.path` means, if there is one. */
export function locate(setting: string, places: Places): string | undefined {
  const suffixes = process.platform === "win32" ? [".exe", ""] : [""];
  return candidates(setting || "shc", places)
    .filter((file) => path.isAbsolute(file))
    .flatMap((file) => suffixes.map((suffix) => file + suffix))
    .find(isProgram);
}

function candidates(name: string, { home, trustedFolder, environment }: Places): string[] {
  if (path.basename(name) === name) {
    // An editor that is started from the desktop often lacks the PATH that rustup gives to shells.
    const cargo = path.join(environment.CARGO_HOME ?? path.join(home, ".cargo"), "bin");
    return [...(environment.PATH ?? "").split(path.delimiter), cargo].map((folder) => path.join(folder, name));
  }
  if (/^~[/\\]/.test(name)) {
    return [path.join(home, name.slice(2))];
  }
  return [trustedFolder === undefined ? name : path.resolve(trustedFolder, name)];
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

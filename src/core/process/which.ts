import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

const ENDINGS = process.platform === 'win32' ? ['.exe', '.cmd', '.bat', ''] : [''];

/** Finds a program in the given folders; by default, those of the user's PATH. */
export function which(name: string, folders: readonly string[] = userPath()): string | undefined {
  return folders.flatMap((folder) => ENDINGS.map((ending) => join(folder, name + ending))).find(isProgram);
}

function userPath(): string[] {
  return (process.env['PATH'] ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

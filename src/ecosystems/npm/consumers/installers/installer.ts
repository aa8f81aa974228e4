import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HarnessError } from '../../../../core/errors.js';
import type { TrialFolder } from '../../../../run/workspace/trial-folder.js';

/** A package manager other than npm. Its commands are given as their arguments. */
export interface Installer {
  /** Its command, which is also the host's name. */
  name: string;
  /** The npm package in which its makers publish it. */
  package: string;
  /** Its file, in the node_modules of that package. A .js, .cjs or .mjs file is run by Node. */
  program(modules: string): string;
  /** Of one that is also a runtime: the lines of a shell script that stands in for `node`, given its quoted path. */
  asNode?(program: string): string;
  /** The files, beside package.json, that make a project take its packages from this registry. */
  settings(registry: string): Record<string, string>;
  /** What it needs in the project's package.json. */
  manifest?: object;
  env?: Record<string, string>;
  /** Whether it leaves required peers for the user to add. */
  leavesPeers?: boolean;
  /** Installs what package.json asks for, and runs no package code. */
  install: readonly string[];
  /** Approves and runs the install scripts, with no network. `noneToRun` matches its complaint when it finds none. */
  runScripts: { args: readonly string[]; env?: Record<string, string>; noneToRun?: RegExp };
  list?: readonly string[];
  /** The names of the packages follow. */
  remove: readonly string[];
  /** Finds its words for a failure, in the first group. */
  error: RegExp;
  /** For a layout without node_modules: makes the project, copied to the trial folder's root, usable there. */
  activate?(trialFolder: TrialFolder): void;
  /** Mends what a project holds of its old place, once it is copied to the trial folder's root. */
  moved?(trialFolder: TrialFolder): void;
}

export const npmrcFor = (registry: string): Record<string, string> => ({
  '.npmrc': `registry=${registry}\n`,
});

/** A native program lies in a package for this platform, the only one in its scope that npm installed. */
export function nativeProgram(modules: string, scope: string, file: string): string | undefined {
  const folder = join(modules, scope);
  const packages = existsSync(folder) ? readdirSync(folder).sort() : [];
  const ending = process.platform === 'win32' ? '.exe' : '';
  return packages.map((name) => join(folder, name, file + ending)).find((path) => existsSync(path));
}

export function noBuild(name: string): never {
  const message = `this version of ${name} has no build for ${process.platform} ${process.arch}`;
  throw new HarnessError(message, 'Pick another version, or run on another system.');
}

/** Puts a shell script on the trial folder's PATH. */
export function addCommand(
  trialFolder: TrialFolder,
  name: string,
  script: string,
  folder = 'commands',
): void {
  writeFileSync(join(trialFolder.folder(folder), name), `#!/usr/bin/env bash\n${script}\n`, { mode: 0o755 });
}

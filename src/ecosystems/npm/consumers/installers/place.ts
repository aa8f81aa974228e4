import { copyFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { removeFolder } from '../../../../core/remove.js';
import { copyFile, copyFolder } from '../../../../run/sandbox/copies.js';
import type { TrialFolder } from '../../../../run/workspace/trial-folder.js';
import type { Tool } from './tool.js';

/** Lets the trial folder's workspace use a project that other cases use too. Returns its node_modules. */
export function shareProject(trialFolder: TrialFolder, tool: Tool, dir: string): string {
  if (tool.installer.activate) {
    copyProject(trialFolder, tool, dir);
    trialFolder.addToPath(join(trialFolder.root, 'node_modules/.bin'));
    return trialFolder.folder('node_modules');
  }
  const modules = join(trialFolder.borrow(dir), 'node_modules');
  // Deno looks into node_modules only for a file that has a package.json above it.
  copyFileSync(join(dir, 'package.json'), join(trialFolder.root, 'package.json'));
  trialFolder.useModules(modules);
  return modules;
}

/** Gives the trial folder a project of its own, at its root, which it may change. */
export function copyProject(trialFolder: TrialFolder, tool: Tool, dir: string, placeFile = copyFile): void {
  copyFolder(dir, trialFolder.root, placeFile);
  tool.installer.moved?.(trialFolder);
  refresh(trialFolder, tool);
}

/** Brings what stands in for a node_modules up to date with the project. */
export function refresh(trialFolder: TrialFolder, { installer }: Tool): void {
  if (!installer.activate) return;
  const links = join(trialFolder.root, 'node_modules/.bin');
  if (existsSync(links)) removeFolder(links);
  installer.activate(trialFolder);
}

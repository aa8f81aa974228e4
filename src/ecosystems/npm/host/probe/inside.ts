import { copyFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Runtime } from '../../../../core/generated/types.js';
import { isObject, parseJsonObject } from '../../../../core/json.js';
import type { Subject } from '../../../../core/subject.js';
import { readManifest, type Manifest } from '../../read/manifest.js';
import type { TrialFolder } from '../../../../run/workspace/trial-folder.js';

/** The installed release, as a probe sees it. */
export interface Installed {
  trialFolder: TrialFolder;
  subject: Subject;
  manifest: Manifest;
  /** The real path of the consumer's node_modules, as Node's errors spell it. */
  modules: string;
  /** What `node` starts in the trial folder. */
  runtime: Runtime;
}

const SCRIPTS = ['report.cjs', 'load.cjs', 'watch.cjs'];
const REPORT = /@@proofledger-report (.*)\n/g;

export function installedIn(trialFolder: TrialFolder, modules: string): Installed {
  const { subject, node } = trialFolder.context;
  return {
    trialFolder,
    subject,
    manifest: readManifest(subject) ?? {},
    modules: realpathSync.native(modules),
    runtime: trialFolder.environment.runtime ?? {
      name: 'node',
      version: node?.version ?? process.versions.node,
    },
  };
}

/** Copies the scripts that load a package, and `more`, to where they resolve packages as the workspace does. */
export function placeScripts(trialFolder: TrialFolder, more: readonly string[] = []): string {
  return copyScripts([...SCRIPTS, ...more], trialFolder.folder('probe'));
}

/** Copies scripts of inside/ into a folder, and returns that folder. */
export function copyScripts(names: readonly string[], folder: string): string {
  for (const name of names) copyFileSync(new URL(`../inside/${name}`, import.meta.url), join(folder, name));
  return folder;
}

/** Splits stderr into the reports of those scripts and what the release itself printed. */
export function splitReports(stderr: string): { reports: Record<string, unknown>[]; printed: string } {
  const reports = [...stderr.matchAll(REPORT)].map(([, json = '']) => parseJsonObject(json)).filter(isObject);
  return { reports, printed: stderr.replace(REPORT, '') };
}

export function specifierOf({ subject }: Installed, subpath: string): string {
  return subject.release.name + subpath.slice(1);
}

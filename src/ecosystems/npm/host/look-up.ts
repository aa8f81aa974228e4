import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { HarnessError } from '../../../core/errors.js';
import { isWithin } from '../../../core/folders.js';
import { parseJsonObject } from '../../../core/json.js';
import type { Observation } from '../../../core/observation.js';
import { releaseLabel } from '../../../core/subject.js';
import { listSome } from '../../../core/text.js';
import { ALWAYS_ON_PATH } from '../../../run/sandbox/system-path.js';
import type { TrialFolder } from '../../../run/workspace/trial-folder.js';
import { binsOf, readManifest } from '../read/manifest.js';
import { finding } from './wording.js';

interface Found {
  package?: string;
  commands: Record<string, string | undefined>;
}

/** Looks for the release as a program would. Where it is `expected`, only the trial folder's own copy counts. */
export async function lookUp(trialFolder: TrialFolder, expected?: boolean): Promise<Observation> {
  const { subject } = trialFolder.context;
  const bins = binsOf(readManifest(subject) ?? {}, subject);
  const script = join(trialFolder.folder('probe'), 'look-up.cjs');
  copyFileSync(new URL('inside/look-up.cjs', import.meta.url), script);
  const exited = await trialFolder.run(['node', script, subject.release.name, ...bins.keys()]);
  const found = parseJsonObject(exited.stdout.text) as Found | undefined;
  if (!found) {
    const runtime = trialFolder.environment.runtime?.name ?? 'node';
    throw new HarnessError(
      `${runtime} does not run in the sandbox: ${exited.stderr.text.trim()}`,
      'Try --isolation process.',
    );
  }

  const isIn = (folder: string, path?: string): boolean =>
    path !== undefined && isWithin(join(trialFolder.root, folder), path);
  const isLinked = (command: string): boolean => isIn('node_modules', found.commands[command]);
  // A host's own command, such as `node`, is there with or without a release that has one of the same name.
  const isOfHost = (command: string): boolean =>
    ALWAYS_ON_PATH.has(command) || isIn('commands', found.commands[command]);
  const answering = [...bins.keys()].filter(
    (command) => isLinked(command) || (found.commands[command] && !isOfHost(command)),
  );
  const unlinked = expected ? [...bins].filter(([command]) => !isLinked(command)) : [];
  const things = [
    ...(found.package ? [releaseLabel(subject.release)] : []),
    ...answering.map((command) => `the command ${command}`),
  ];
  return {
    command: 'look up the package from Node, and its commands on PATH',
    present: expected ? isIn('.', found.package) : things.length > 0,
    saw: things.length > 0 ? `found ${listSome(things)}` : 'found nothing',
    findings: unlinked.map(([name, path]) =>
      finding('command-not-linked', 'error', { name, path }, { path: 'package.json' }),
    ),
  };
}

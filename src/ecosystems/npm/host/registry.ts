// The one step with network and the user's registry settings. It runs no package code.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HarnessError } from '../../../core/errors.js';
import type { NpmProgram } from '../../../core/process/npm.js';
import { type Answer, type Asker, askRegistry, causeOf, registryFailure } from '../read/ask-registry.js';

/** npm's defaults, as a consumer has them, but for scripts. Its log of requests is read below. */
const INSTALL = [
  'install',
  '--ignore-scripts',
  '--omit-lockfile-registry-resolved',
  '--no-audit',
  '--no-fund',
  '--loglevel=http',
];
const REQUEST = /^npm http fetch GET (?:(\d+) (\S+)|(\S+) attempt \d+ failed with (\S+))/gm;
const UNPACK_FAILED = /^npm warn tar TAR_ENTRY_ERROR (E(?:NOSPC|DQUOT|MFILE|NFILE|IO)\b[^,\n]*)/im;

export interface InstallAnswer extends Answer {
  /** The addresses that gave no answer, or a server's error, each with the reason. */
  unanswered: Map<string, string>;
}

/** Makes the folder a consumer's project, with these fields in its package.json. */
export function writeProject(dir: string, fields: object = {}): void {
  const manifest = { name: 'proofledger-consumer', private: true, ...fields };
  writeFileSync(join(dir, 'package.json'), `${JSON.stringify(manifest)}\n`);
}

/** Runs `npm install` with `args` in the project `dir`, with scripts off. */
export async function installPackages(
  asker: Asker,
  dir: string,
  args: readonly string[],
  npm?: NpmProgram,
): Promise<InstallAnswer> {
  const answer = await askRegistry(asker, [...INSTALL, ...args], { cwd: dir, npm });
  // npm only warns of a file that it could not write, and exits 0.
  const unwritten = UNPACK_FAILED.exec(answer.stderr)?.[1];
  if (unwritten !== undefined) {
    const next = `This says nothing about the release. Free some space for ${dir}, then run again.`;
    throw new HarnessError(`npm could not write what it fetched (${unwritten})`, next);
  }
  const unanswered = new Map<string, string>();
  for (const [, status, answered, failed, reason] of answer.stderr.matchAll(REQUEST)) {
    const address = answered ?? failed ?? '';
    if (status !== undefined && Number(status) < 500 && status !== '429') unanswered.delete(address);
    else unanswered.set(address, reason ?? `status ${status}`);
  }
  return { ...answer, stderr: answer.stderr.replaceAll(/^npm http .*\n/gm, ''), unanswered };
}

/** Installs `specs` into the empty folder `dir`. npm would leave out an optional part that failed to download. */
export async function fetchPackages(asker: Asker, dir: string, specs: readonly string[]): Promise<void> {
  writeProject(dir);
  const installed = await installPackages(asker, dir, specs);
  const [lost] = installed.unanswered;
  if (!installed.ok) throw registryFailure(specs.join(', '), causeOf(installed));
  if (lost) throw registryFailure(specs.join(', '), lost.join(': '));
}

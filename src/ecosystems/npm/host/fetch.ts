import { mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Observation } from '../../../core/observation.js';
import { releaseLabel } from '../../../core/subject.js';
import type { NpmProgram } from '../../../core/process/npm.js';
import { copyFile } from '../../../run/sandbox/copies.js';
import type { RunContext } from '../../../run/workspace/host.js';
import { askRegistry, causeOf, type Fetch, fetchPackages, registryFailure } from './registry.js';
import { finding } from './wording.js';

/** A consumer's project with the release and its dependencies in it, before any install script has run. */
export interface Fetched {
  /** Holds package.json, package-lock.json, node_modules and the archives. */
  dir: string;
  lockfile: string;
  /** By their folders, such as node_modules/semver. */
  packages: Readonly<Record<string, LockedPackage>>;
}

export interface LockedPackage {
  version?: string;
  resolved?: string;
  optional?: boolean;
  hasInstallScript?: boolean;
}

/** npm refuses these by itself, with no help from a registry. */
const FAULTY_MANIFEST = new Set([
  'EUNSUPPORTEDPROTOCOL',
  'EINVALIDTAGNAME',
  'EINVALIDPACKAGENAME',
  'EJSONPARSE',
  'ENOENT',
  'ENOLOCAL',
  'ENOPACKAGEJSON',
]);
/** These are the release's fault only if the registry that said so is in working order. */
const UNRESOLVABLE = new Set(['E404', 'ETARGET', 'ENOVERSIONS', 'ERESOLVE']);

/** Resolves to what a case observes when the release is at fault, and rejects when the harness is. */
export async function fetchRelease(
  context: RunContext,
  npm: NpmProgram,
): Promise<Fetched | { failure: Observation }> {
  const dir = mkdtempSync(join(context.scratch, 'npm-'));
  const archives = [context.subject, ...context.companions].map(({ archive }, index) => {
    const name = index === 0 ? 'subject.tgz' : `with-${index}.tgz`;
    copyFile(archive, join(dir, name));
    return `./${name}`;
  });
  const fetch = await fetchPackages(context, dir, archives, npm);
  if (!fetch.ok) return { failure: await explain(context, dir, fetch) };
  const lockfile = readFileSync(join(dir, 'package-lock.json'), 'utf8');
  return { dir, lockfile, packages: (JSON.parse(lockfile) as Partial<Fetched>).packages ?? {} };
}

async function explain(context: RunContext, dir: string, fetch: Fetch): Promise<Observation> {
  const label = releaseLabel(context.subject.release);
  const attachments = { 'npm install': fetch.stderr };
  if (fetch.code === 'EBADPLATFORM') {
    const detail = `npm does not install ${label} on this platform: ${causeOf(fetch)}`;
    return {
      attachments,
      partialReason: { reason: 'not-shown', detail, next: 'Run on a platform that it supports.' },
    };
  }
  // On some specifiers that it cannot read, npm exits 1 and names no code.
  const doubtful =
    fetch.code === undefined ? /^npm (error|ERR!)/m.test(fetch.stderr) : UNRESOLVABLE.has(fetch.code);
  if (!FAULTY_MANIFEST.has(fetch.code ?? '') && !(doubtful && (await registryWorks(context, dir)))) {
    throw registryFailure(`the dependencies of ${label}`, fetch);
  }
  const cause = /^npm (error|ERR!)/m.test(fetch.stderr) ? causeOf(fetch) : undefined;
  const failed = finding('install-failed', 'error', { label, cause }, { path: 'package.json' });
  return { attachments, present: false, findings: [failed] };
}

/** Any registry that serves or mirrors the public packages has npm itself. */
async function registryWorks(context: RunContext, dir: string): Promise<boolean> {
  return (await askRegistry(context, dir, ['view', 'npm', 'name'])).ok;
}

import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Finding } from '../../../core/generated/types.js';
import type { RunContext } from '../../../core/host.js';
import { textsOf } from '../../../core/json.js';
import type { Observation } from '../../../core/observation.js';
import type { NpmProgram } from '../../../core/process/npm.js';
import { removeFolder } from '../../../core/remove.js';
import { copyFile } from '../../../run/sandbox/copies.js';
import { causeOf, registryFailure } from '../read/ask-registry.js';
import { readManifest } from '../read/manifest.js';
import { explainFailure, isNotServed } from './fetch-failure.js';
import { checkOptional, isForThisMachine, leftOutOf } from './optional.js';
import { type InstallAnswer, installPackages, writeProject } from './registry.js';

/** A consumer's project with the release and its dependencies in it, before any install script has run. */
export interface Fetched {
  /** Holds package.json, package-lock.json, node_modules and the archives. */
  dir: string;
  lockfile: string;
  /** By their folders, such as node_modules/semver. */
  packages: Readonly<Record<string, LockedPackage>>;
  /** What is wrong with the optional dependencies for other platforms. npm passes over that in silence. */
  optional: { findings: Finding[]; untested: string[] };
}

export interface LockedPackage {
  version?: string;
  /** Set only for a package that is not from a registry. */
  resolved?: string;
  optional?: boolean;
  /** Only a suite needs it. */
  dev?: boolean;
  hasInstallScript?: boolean;
}

/** What a suite's tests get beside the release, as names and versions. */
export type DevDependencies = Readonly<Record<string, string>>;

type Try = Omit<Fetched, 'optional'> & { answer: InstallAnswer };

/** Resolves to what a case observes when the release is at fault, and rejects when the harness is. */
export async function fetchRelease(
  context: RunContext,
  npm: NpmProgram,
  dev?: DevDependencies,
): Promise<Fetched | { failure: Observation }> {
  const manifest = readManifest(context.subject) ?? {};
  const lacksPackage = ({ answer, packages }: Try): boolean =>
    answer.ok ? leftOutOf(manifest, packages).length > 0 : isNotServed(answer);
  const first = await installRelease(context, npm, [], dev);
  // npm trusts its cache for some minutes, in which the missing package may have been published.
  const again = lacksPackage(first) ? ['--prefer-online'] : [];
  // Other package managers accept peers that conflict, so a project's own tools may have some.
  if (dev && first.answer.code === 'ERESOLVE') again.push('--force');
  const { answer, ...fetched } = again.length > 0 ? await installRelease(context, npm, again, dev) : first;
  if (!answer.ok && dev) throw registryFailure("the project's devDependencies", causeOf(answer));
  if (!answer.ok) return { failure: await explainFailure(context, answer) };

  const lost = [...answer.unanswered].find(([address]) => !JSON.stringify(manifest).includes(address));
  if (lost) throw registryFailure('an optional dependency', lost.join(': '));
  const { unserved, untested } = await checkOptional(context, leftOutOf(manifest, fetched.packages));
  const findings = [...unserved.values()];
  // Without this machine's own part every case would fail in a way of its own, and none would name the cause.
  if ([...unserved.keys()].some(isForThisMachine)) return { failure: { present: false, findings } };
  return { ...fetched, optional: { findings, untested } };
}

async function installRelease(
  context: RunContext,
  npm: NpmProgram,
  flags: readonly string[],
  devDependencies?: DevDependencies,
): Promise<Try> {
  const { subject, companions, scratch } = context;
  const dir = mkdtempSync(join(scratch, 'npm-'));
  const optionalNames = new Set(
    [subject, ...companions].flatMap((each) => [...textsOf(readManifest(each)?.optionalDependencies).keys()]),
  );
  const archives = [subject, ...companions].map(({ archive, release: { name } }, index) => {
    const file = index === 0 ? 'subject.tgz' : `with-${index}.tgz`;
    copyFile(archive, join(dir, file));
    return { name, file, isOptional: index > 0 && optionalNames.has(name) };
  });
  // A sibling that the release or another sibling has as optional may be for another platform, which npm then skips.
  const optional = archives
    .filter(({ isOptional }) => isOptional)
    .map(({ name, file }) => [name, `file:${file}`]);
  writeProject(dir, {
    devDependencies,
    ...(optional.length > 0 && { optionalDependencies: Object.fromEntries(optional) as object }),
  });
  const required = archives.filter(({ isOptional }) => !isOptional).map(({ file }) => `./${file}`);

  let answer = await installPackages(context, dir, [...flags, ...required], npm);
  if (answer.ok && subject.files.has('npm-shrinkwrap.json')) {
    markShrinkwrap(dir, subject.release.name);
    answer = await installPackages(context, dir, flags, npm);
  }
  const lockfile = answer.ok ? readFileSync(join(dir, 'package-lock.json'), 'utf8') : '{}';
  return { answer, dir, lockfile, packages: (JSON.parse(lockfile) as Partial<Fetched>).packages ?? {} };
}

/** npm follows a package's npm-shrinkwrap.json only when told that it has one, as a registry tells it. */
function markShrinkwrap(dir: string, name: string): void {
  const path = join(dir, 'package-lock.json');
  const lock = JSON.parse(readFileSync(path, 'utf8')) as Pick<Fetched, 'packages'>;
  const folder = `node_modules/${name}`;
  const packages = { '': lock.packages[''], [folder]: { ...lock.packages[folder], hasShrinkwrap: true } };
  writeFileSync(path, JSON.stringify({ ...lock, packages }));
  removeFolder(join(dir, 'node_modules'));
}

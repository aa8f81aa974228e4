// The tests are real files, and each file of the release is a link into its install. Node and the runners follow
// a link before they resolve its imports, so the release never sees the workspace's node_modules.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FixtureFile } from '../../../../core/generated/types.js';
import type { Arm } from '../../../../core/host.js';
import { textsOf } from '../../../../core/json.js';
import type { Subject } from '../../../../core/subject.js';
import { parentsOf, walkFiles } from '../../../../core/walk.js';
import { binsOf, readManifest } from '../../read/manifest.js';
import { modulesForCases, packagesIn } from '../with-apart.js';

/**
 * All that a suite's workspace holds. The arm without the release keeps package.json, which has the runner's
 * settings, and keeps the release in `modules`, where a runner may depend on it. So only the tests miss it.
 */
export async function suiteFiles(
  subject: Subject,
  modules: string,
  suite: readonly FixtureFile[],
  arm: Arm,
): Promise<FixtureFile[]> {
  const tests = await withoutReleaseCode(subject, suite);
  const manifest = {
    path: 'package.json',
    base64: readFileSync(join(subject.dir, 'package.json'), 'base64'),
  };
  const links = [
    ...packageLinks(subject, modules, arm),
    ...(arm === 'subject' ? fileLinks(subject, modules) : []),
  ];
  const taken = new Set([manifest, ...tests].flatMap(({ path }) => [path, ...parentsOf(path)]));
  return [...tests, manifest, ...links.filter(({ path }) => !taken.has(path))];
}

/** A wide glob also matches the project's copy of the release's code, which must not be tested in its place. */
async function withoutReleaseCode(
  subject: Subject,
  suite: readonly FixtureFile[],
): Promise<readonly FixtureFile[]> {
  if (!suite.some(({ path }) => subject.files.has(path))) return suite;
  const code = await (await import('../../inspect/loaded-files.js')).loadedFiles(subject);
  return suite.filter(({ path }) => !code.has(path));
}

/** They are listed from the install, where a script may have added some. */
function fileLinks({ release }: Subject, modules: string): FixtureFile[] {
  const installed = join(modules, release.name);
  const paths = [...walkFiles(installed, (name) => name === 'node_modules')];
  return paths.map((path) => ({ path, link: join(installed, path) }));
}

/** One link for each package and command, since runners write their caches into node_modules itself. */
function packageLinks(subject: Subject, modules: string, arm: Arm): FixtureFile[] {
  const manifest = readManifest(subject) ?? {};
  const all = modulesForCases(modules);
  const commands = existsSync(join(all, '.bin')) ? readdirSync(join(all, '.bin')) : [];
  const asBin = (command: string): string => `.bin/${command}`;
  const targets = new Map(
    [...packagesIn(all), ...commands.map(asBin)].map((name) => [name, join(all, name)]),
  );
  // The tests share the release's own copy of a dependency, so that they can mock it.
  for (const name of textsOf(manifest.dependencies).keys()) {
    const nested = join(modules, subject.release.name, 'node_modules', name);
    if (existsSync(nested)) targets.set(name, nested);
  }
  const own = [subject.release.name, ...[...binsOf(manifest, subject).keys()].map(asBin)];
  if (arm === 'absent') for (const name of own) targets.delete(name);
  return [...targets].map(([name, link]) => ({ path: `node_modules/${name}`, link }));
}

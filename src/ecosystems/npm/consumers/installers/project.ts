// A consumer's project, as one installer sets it up. Each is made once for a run, and its cases share it.
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import semver from 'semver';
import type { RunContext } from '../../../../core/host.js';
import { textsOf } from '../../../../core/json.js';
import type { Exited, Observation } from '../../../../core/observation.js';
import { releaseLabel, type Subject } from '../../../../core/subject.js';
import { listSome } from '../../../../core/text.js';
import { copyFolder } from '../../../../run/sandbox/copies.js';
import { SET_UP_CASE } from '../../../../run/workspace/host.js';
import { TrialFolder } from '../../../../run/workspace/trial-folder.js';
import { writeProject } from '../../host/registry.js';
import { compilerVariables } from '../../host/scripts.js';
import { BLOCKED_BY } from '../../host/wording.js';
import { registryFailure } from '../../read/ask-registry.js';
import { isOptionalPeer } from '../../read/audience.js';
import { type Manifest, readManifest } from '../../read/manifest.js';
import { type Catalog, catalogOf, versionOf } from '../registry/catalog.js';
import { withRegistry } from '../registry/server.js';
import { explainInstall, explainScripts } from './failure.js';
import { addCommand } from './installer.js';
import { type Tool, useTool } from './tool.js';

export interface Project {
  dir: string;
  /** The names in its package.json. */
  direct: string[];
  /** Each installed package, as NAME@VERSION. */
  packages: string[];
  /** Set when install scripts were approved: whose they were, and the project as it was before they ran. */
  scripts?: { names: string[]; dirWithout: string };
  /** What the install printed, and what it leaves untested. */
  observation: Observation;
}

export type SetUp = Project | { failure: Observation };

/** Installs these subjects with the network and no scripts, and then runs the scripts with no network. */
export async function setUpProject(
  context: RunContext,
  tool: Tool,
  subjects: readonly Subject[],
): Promise<SetUp> {
  const { installer } = tool;
  // This trial folder is never closed, since its install is used until the run's folder goes.
  const trialFolder = await TrialFolder.open(context, SET_UP_CASE, 'absent');
  const { dir } = trialFolder;
  const catalog = catalogOf(context);
  const dependencies = await dependenciesOn(
    subjects,
    context.subject,
    installer.leavesPeers ? catalog : undefined,
  );
  writeProject(dir, { ...installer.manifest, dependencies });
  useTool(trialFolder, tool);
  // To fetch a git dependency, Yarn would run its build.
  if (installer.name === 'yarn')
    addCommand(trialFolder, 'git', 'echo "git dependencies are not fetched" >&2; exit 1');

  const [exited, served] = await withRegistry(catalog, (address) => {
    for (const [name, text] of Object.entries(installer.settings(address)))
      writeFileSync(join(dir, name), text);
    const noProxy = ['127.0.0.1', process.env['no_proxy'] ?? process.env['NO_PROXY'] ?? []].flat().join();
    const env = { no_proxy: noProxy, NO_PROXY: noProxy };
    return trialFolder.run([installer.name, ...installer.install], { network: true, env });
  });
  const [fault] = served.faults;
  if (fault !== undefined)
    throw registryFailure(`the dependencies of ${releaseLabel(context.subject.release)}`, fault);
  // An installer may leave out a package for another platform, and exit 0.
  const isLeftOut =
    subjects.includes(context.subject) &&
    !served.packages.some(({ name }) => name === context.subject.release.name);
  if (exited.exit !== 0 || isLeftOut)
    return { failure: await explainInstall(context, tool, exited, printedBy(exited)) };

  const project = {
    dir,
    direct: Object.keys(dependencies),
    packages: served.packages.map(({ name, version }) => `${name}@${version}`).sort(),
  };
  const names = [
    ...new Set(served.packages.filter((each) => each.hasInstallScript).map(({ name }) => name)),
  ].sort();
  if (names.length === 0) return { ...project, observation: {} };

  const dirWithout = mkdtempSync(join(context.scratch, 'unbuilt-'));
  copyFolder(dir, dirWithout);
  const { args, env, noneToRun } = installer.runScripts;
  const built = await trialFolder.run([installer.name, ...args], {
    env: { ...compilerVariables(trialFolder), ...env },
  });
  if (built.exit !== 0 && !noneToRun?.test(printedBy(built)))
    return { failure: await explainScripts(context, tool, built, printedBy(built), names) };
  const observation = {
    attachments: { 'install scripts': printedBy(built) },
    untested: [`The install scripts of ${listSome(names)} were approved. ${BLOCKED_BY}`],
  };
  return { ...project, scripts: { names, dirWithout }, observation };
}

export function printedBy({ stdout, stderr }: Exited): string {
  return stripVTControlCharacters(stdout.text + stderr.text).replaceAll(
    /http:\/\/127\.0\.0\.1:\d+\/[\da-f]{32}\//g,
    '',
  );
}

/** The project's dependencies. With a catalog, they also name the peers that a user would add. */
async function dependenciesOn(
  subjects: readonly Subject[],
  release: Subject,
  catalog?: Catalog,
): Promise<Record<string, string>> {
  const wanted = new Map(subjects.map((subject) => [subject.release.name, versionOf(subject)]));
  if (catalog) {
    // A Map's loop also visits what is added on the way, so this takes in the peers of peers.
    for (const [name, range] of wanted) {
      const versions =
        (await catalog.listing(name).catch(() => undefined))?.versions ?? new Map<string, Manifest>();
      const manifest = versions.get(semver.maxSatisfying([...versions.keys()], range) ?? '') ?? {};
      for (const [peer, peerRange] of textsOf(manifest.peerDependencies)) {
        const isBrought = isOptionalPeer(manifest, peer) || textsOf(manifest.dependencies).has(peer);
        if (!wanted.has(peer) && !isBrought) wanted.set(peer, peerRange);
      }
    }
  }
  // A sibling that the release has as optional may be for another platform.
  const optional = textsOf(readManifest(release)?.optionalDependencies);
  return Object.fromEntries([...wanted].filter(([name]) => !optional.has(name)));
}

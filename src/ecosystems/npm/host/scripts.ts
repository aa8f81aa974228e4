import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Exited, Observation, PartialCause } from '../../../core/observation.js';
import { removeFolder } from '../../../core/remove.js';
import { textsOf } from '../../../core/json.js';
import { listSome } from '../../../core/text.js';
import type { NpmProgram } from '../../../core/process/npm.js';
import { SET_UP_CASE } from '../../../run/workspace/host.js';
import { installWantedNetwork } from '../../../run/workspace/no-network.js';
import type { TrialFolder } from '../../../run/workspace/trial-folder.js';
import { manifestIn } from '../read/manifest.js';
import type { Fetched, LockedPackage } from './fetch.js';
import { BLOCKED_BY, finding } from './wording.js';

const NO_COMPILER =
  /gyp ERR! find (Python|VS)|not found: make|(g\+\+|cc|c\+\+|make): (No such file|command not found|not found)/;

export interface Scripted extends LockedPackage {
  folder: string;
  name: string;
}

/** The installed packages that have an install script, or a binding.gyp that stands for one. */
export function scriptedPackages({ dir, packages }: Fetched): Scripted[] {
  return Object.entries(packages)
    .filter(([folder, { hasInstallScript }]) =>
      existsSync(join(dir, folder, hasInstallScript ? '.' : 'binding.gyp')),
    )
    .map(([folder, locked]) => ({ ...locked, folder, name: folder.replace(/.*node_modules\//, '') }));
}

/** A git dependency is built by its `prepare` script while it is fetched, and we run no code then. */
export function unbuiltDependencies({ dir, packages }: Fetched): PartialCause | undefined {
  const names = Object.entries(packages)
    .filter(
      ([folder, { resolved, dev }]) =>
        !dev && resolved?.startsWith('git') && hasPrepareScript(join(dir, folder)),
    )
    .map(([folder]) => folder.replace(/.*node_modules\//, ''));
  if (names.length === 0) return undefined;
  return {
    reason: 'unbuilt',
    detail: `the git dependency ${listSome(names)} was never built, since fetching runs no package code`,
    next: 'Depend on a published version, or waive this with a reason.',
  };
}

function hasPrepareScript(folder: string): boolean {
  return textsOf(manifestIn(folder)?.scripts).has('prepare');
}

/**
 * Runs the install scripts of a consumer's project in the trial folder's workspace, by name and in the sandbox.
 * `setWithApart` is called before the release's own script, which must not find what `with` brought either.
 */
export async function runScripts(
  trialFolder: TrialFolder,
  npm: NpmProgram,
  packages: readonly Scripted[],
  setWithApart: () => void,
): Promise<Observation> {
  const { subject, companions } = trialFolder.context;
  const names = listSome([...new Set(packages.map(({ name }) => name))]);
  const untested = [`The install scripts of ${names} were approved. ${BLOCKED_BY}`];
  // As in a real install, an optional package whose script fails is left out.
  for (const optional of packages.filter((scripted) => scripted.optional)) {
    if ((await rebuild(trialFolder, npm, [optional])).exit === 0) continue;
    removeFolder(join(trialFolder.dir, optional.folder));
    untested.push(`The optional dependency ${optional.name}, whose install script failed here.`);
  }
  // A tool's script may want a download that the tests never miss, so the tests decide.
  for (const tool of packages.filter(({ dev, optional }) => dev && !optional)) {
    if ((await rebuild(trialFolder, npm, [tool])).exit !== 0)
      untested.push(`What needs the devDependency ${tool.name}, whose install script failed here.`);
  }
  let printed = '';
  async function run(group: readonly Scripted[]): Promise<Observation | undefined> {
    if (group.length === 0) return undefined;
    const exited = await rebuild(trialFolder, npm, group);
    const output = `${exited.stdout.text}${exited.stderr.text}`;
    printed += output;
    return exited.exit === 0
      ? undefined
      : explainScriptFailure(exited, output, listSome(group.map(({ name }) => name)));
  }
  const required = packages.filter(({ dev, optional }) => !dev && !optional);
  const last = required.filter(({ name }) => companions.length > 0 && name === subject.release.name);
  let failure = await run(required.filter((scripted) => !last.includes(scripted)));
  setWithApart();
  failure ??= await run(last);
  return { untested, ...(printed && { attachments: { 'install scripts': printed } }), ...failure };
}

function rebuild(trialFolder: TrialFolder, npm: NpmProgram, packages: readonly Scripted[]): Promise<Exited> {
  const env = { ...compilerVariables(trialFolder), npm_config_dangerously_allow_all_scripts: 'true' };
  const command = ['node', npm.cli, 'rebuild', '--foreground-scripts', ...packages.map(({ name }) => name)];
  return trialFolder.run(command, { env, timeoutMs: SET_UP_CASE.timeout_ms });
}

/** With the headers of the Node in use at hand, node-gyp needs no download. */
export function compilerVariables(trialFolder: TrialFolder): Record<string, string> {
  const prefix = dirname(dirname(realpathSync(trialFolder.context.node?.npm.node ?? process.execPath)));
  if (!existsSync(join(prefix, 'include/node'))) return {};
  trialFolder.show(join(prefix, 'include/node'));
  return { npm_config_nodedir: prefix };
}

/** `names` are the packages whose scripts ran, for when the output does not say which one failed. */
export function explainScriptFailure({ exit, timedOut }: Exited, output: string, names: string): Observation {
  const name = /^npm (?:error|ERR!) path .*node_modules\/(.+)$/m.exec(output)?.[1] ?? names;
  const command = /^npm (?:error|ERR!) command (?:sh -c )(.+)$/m.exec(output)?.[1];
  if (installWantedNetwork(command ?? '', exit, output)) {
    const detail = `the install script of ${name} needs the network, which it does not get`;
    return {
      partialReason: {
        reason: 'network',
        detail,
        next: 'Ship what it downloads, or waive this with a reason.',
      },
    };
  }
  if (NO_COMPILER.test(output)) {
    const detail = `${name} compiles on install, and this machine lacks the tools`;
    return {
      partialReason: { reason: 'harness', detail, next: 'Install python3, make and a C++ compiler.' },
    };
  }
  const failed = finding(
    'install-script-failed',
    'error',
    { name, command, timedOut },
    { path: 'package.json' },
  );
  return { present: false, findings: [failed] };
}

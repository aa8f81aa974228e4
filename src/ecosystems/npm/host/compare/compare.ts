// `host/previous` on npm: both releases are installed, each in a sandbox of its own, and used alike.
import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Changes, type Compared, joinChanges } from '../../../../core/changes.js';
import { HarnessError } from '../../../../core/errors.js';
import type { HostSpec } from '../../../../core/generated/types.js';
import type { RunContext } from '../../../../core/host.js';
import { textsOf } from '../../../../core/json.js';
import { SET_UP_CASE } from '../../../../run/workspace/host.js';
import { TrialFolder } from '../../../../run/workspace/trial-folder.js';
import { declares } from '../../read/audience.js';
import { compareEngines } from './engines.js';
import { compareEntries } from './entries.js';
import { compareNeedForScripts } from './scripts.js';
import { compareTypes } from '../declarations/compare.js';
import { compareExamples } from '../examples/compare.js';
import { npmInstaller, type SharedInstall } from '../install.js';
import { nodeSide } from './load-shapes.js';
import { type Installed, installedIn } from '../probe/inside.js';
import { installsAlike, reuseInstall } from '../reuse-install.js';

/** A release as npm installed it, and which install scripts that ran. */
type Ready = Installed & Pick<SharedInstall, 'scripts'>;
type Comparer = (previous: Ready, current: Ready) => Promise<Partial<Changes>>;

const COMPARERS: readonly Comparer[] = [
  (previous, current) => compareEntries(nodeSide(previous), nodeSide(current)),
  compareEngines,
  compareNeedForScripts,
  compareTypes,
  compareExamples,
];

export function compareOnNpm(previous: RunContext, current: RunContext, spec: HostSpec): Promise<Compared> {
  return withBothInstalled(previous, current, spec, async (before, after) =>
    withoutRepeats(joinChanges(...(await Promise.all(COMPARERS.map((compare) => compare(before, after)))))),
  );
}

/** An export that is gone from the code takes its declaration with it, which is no second break. */
function withoutRepeats(changes: Changes): Changes {
  const gone = new Set(
    changes.breaks.filter(({ kind, doubt }) => kind === 'export' && !doubt).map(({ name }) => name),
  );
  return {
    ...changes,
    breaks: changes.breaks.filter(({ kind, name }) => kind !== 'types' || !name || !gone.has(name)),
  };
}

/** Lets `compare` use npm's installs of two releases, if both install. */
export async function withBothInstalled(
  previous: RunContext,
  current: RunContext,
  { version, tools }: Pick<HostSpec, 'version' | 'tools'>,
  compare: (previous: Ready, current: Ready) => Promise<Changes>,
): Promise<Compared> {
  if (!previous.subject.isNpmPackage) return { skipped: 'it is no npm package' };
  const folders: TrialFolder[] = [];
  async function install(context: RunContext): Promise<SharedInstall & { trialFolder: TrialFolder }> {
    const trialFolder = await TrialFolder.open(context, SET_UP_CASE, 'subject', tools);
    folders.push(trialFolder);
    const isAlike = context === previous && installsAlike(previous.subject, current.subject);
    const reused = isAlike
      ? reuseInstall(trialFolder, await npmInstaller(current, version).installed())
      : undefined;
    return {
      ...(reused ?? (await npmInstaller(context, version).shareWith(trialFolder, 'subject'))),
      trialFolder,
    };
  }
  try {
    const [before, after] = await Promise.allSettled([install(previous), install(current)]);
    if (after.status === 'rejected') throw after.reason;
    if (after.value.failed) return { failure: after.value.observation };
    if (before.status === 'rejected') {
      if (before.reason instanceof HarnessError) return { skipped: before.reason };
      throw before.reason;
    }
    if (before.value.failed) return { skipped: 'it does not install' };
    const ready = ({ trialFolder, modules, scripts }: typeof after.value): Ready => ({
      ...installedIn(trialFolder, modules),
      scripts,
    });
    const [was, is] = [ready(before.value), ready(after.value)];
    shareNewPeers(was, is);
    return await compare(was, is);
  } finally {
    await Promise.all(folders.map((folder) => folder.close()));
  }
}

/** A peer that only this release declares is one that users of the previous release had to bring themselves. */
function shareNewPeers(previous: Installed, current: Installed): void {
  const peers = [...textsOf(current.manifest.peerDependencies).keys()].filter(
    (name) => /^(?:@[\w.-]+\/)?\w[\w.-]*$/.test(name) && !declares(previous.manifest, name),
  );
  if (peers.length === 0) return;
  const folder = previous.trialFolder.folder('peers');
  for (const name of peers) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    symlinkSync(join(current.modules, name), join(folder, name), 'junction');
  }
  previous.trialFolder.show(current.modules);
  previous.trialFolder.setEnv({ NODE_PATH: folder });
}

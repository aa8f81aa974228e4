import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Case, HostAction, HostStep } from '../../../core/generated/types.js';
import type { Observation } from '../../../core/observation.js';
import { removeFolder } from '../../../core/remove.js';
import { listSome } from '../../../core/text.js';
import { copyFolder } from '../../../run/sandbox/copies.js';
import { npmInstaller } from '../../npm/host/install.js';
import type { TrialFolder } from '../../../run/workspace/trial-folder.js';
import { ServerProbe } from './probe.js';
import type { ServerList } from './servers.js';

type Actions = Partial<Record<HostAction, (step: HostStep) => Promise<Observation>>>;

/** An MCP client installs nothing itself. So npm installs a package, and any other release is copied, as a plugin is. */
export function mcpLifecycle(
  trialFolder: TrialFolder,
  testCase: Case,
  { servers, untested }: ServerList,
): Actions {
  const { subject } = trialFolder.context;
  const installed = join(trialFolder.root, subject.isNpmPackage ? 'node_modules' : 'release');
  const release = subject.isNpmPackage ? join(installed, subject.release.name) : installed;
  const probe = new ServerProbe({ trialFolder, testCase, release }, servers);
  const presence = (): Observation => {
    const present = existsSync(release);
    return { present, saw: present ? "the release's files are in place" : "the release's files are gone" };
  };
  if (subject.isNpmPackage) trialFolder.addToPath(join(installed, '.bin'));

  return {
    discover() {
      const names = [...new Set(servers.map(({ name }) => name))];
      return Promise.resolve({
        present: names.length > 0,
        saw: `${servers[0]?.detected ? 'a command that may be a server' : 'servers to start'}: ${listSome(names)}`,
        untested,
      });
    },

    async install() {
      if (!subject.isNpmPackage) {
        copyFolder(trialFolder.subjectDir, trialFolder.folder('release'));
        return presence();
      }
      const { failed, observation } = await npmInstaller(trialFolder.context).installInto(trialFolder);
      return failed ? observation : { ...observation, ...presence() };
    },

    list: () => probe.list(),

    invoke: ({ present }) => (present === false ? probe.lookForAny() : probe.watch()),

    remove() {
      removeFolder(installed);
      return Promise.resolve(presence());
    },
  };
}

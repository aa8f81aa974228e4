import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Case, HostAction, HostStep } from '../../../core/generated/types.js';
import type { Observation } from '../../../core/observation.js';
import { removeFolder } from '../../../core/remove.js';
import { listSome } from '../../../core/text.js';
import { copyFolder } from '../../../run/sandbox/copies.js';
import { npmInstaller } from '../../npm/host/install.js';
import type { Workbench } from '../../../run/workspace/workbench.js';
import { listServers, lookForServers, watchServers } from './probe.js';
import type { Roster } from './servers.js';

type Actions = Partial<Record<HostAction, (step: HostStep) => Promise<Observation>>>;

/** An MCP client installs nothing itself. So npm installs a package, and any other release is copied, as a plugin is. */
export function mcpLifecycle(bench: Workbench, testCase: Case, { servers, untested }: Roster): Actions {
  const { subject } = bench.context;
  const installed = join(bench.root, subject.isNpmPackage ? 'node_modules' : 'release');
  const release = subject.isNpmPackage ? join(installed, subject.release.name) : installed;
  const stage = { bench, testCase, release };
  const whereabouts = (): Observation => {
    const present = existsSync(release);
    return { present, saw: present ? "the release's files are in place" : "the release's files are gone" };
  };
  if (subject.isNpmPackage) bench.addToPath(join(installed, '.bin'));

  return {
    discover() {
      const names = [...new Set(servers.map(({ name }) => name))];
      return Promise.resolve({
        present: names.length > 0,
        saw: `servers to start: ${listSome(names)}`,
        untested,
      });
    },

    async install() {
      if (!subject.isNpmPackage) {
        copyFolder(bench.subjectDir, bench.folder('release'));
        return whereabouts();
      }
      const { failed, observation } = await npmInstaller(bench.context).installInto(bench);
      return failed ? observation : { ...observation, ...whereabouts() };
    },

    list: () => listServers(stage, servers),

    invoke: ({ present }) =>
      present === false ? lookForServers(stage, servers) : watchServers(stage, servers),

    remove() {
      removeFolder(installed);
      return Promise.resolve(whereabouts());
    },
  };
}

import { join } from 'node:path';
import { installedIn } from '../../src/ecosystems/npm/host/probe/inside.js';
import { copyFolder } from '../../src/run/sandbox/copies.js';
import { openSandbox } from '../../src/run/sandbox/table.js';
import { SET_UP_CASE } from '../../src/run/workspace/host.js';
import { TrialFolder } from '../../src/run/workspace/trial-folder.js';
import { treeOf } from './trees.js';
import { tempFolder } from './world.js';

/** A package with no dependencies, as a probe sees it once it is installed. It takes no npm and no bubblewrap. */
export async function installedPackage(t, files) {
  const subject = treeOf(t, files);
  const scratch = tempFolder(t);
  const sandbox = await openSandbox({ isolation: 'process', scratch, hidden: [], commands: [], warn() {} });
  const context = { subject, scratch, sandbox, companions: [], fixtures: {}, hidden: [], keep: false };
  const trialFolder = await TrialFolder.open(context, SET_UP_CASE, 'absent');
  const modules = trialFolder.folder('node_modules');
  copyFolder(subject.dir, trialFolder.folder(join('node_modules', subject.release.name)));
  return installedIn(trialFolder, modules);
}

import { run } from '../../src/index.js';
import { notes } from './releases.js';
import { world } from './world.js';

/** A command of the release that `behavior` makes. Without the release it fails. */
export const READ = 'cat "$PROOF_SUBJECT/notes.txt"';

/** A project whose release is a plain tree, with a way to run its behavior cases in this process. */
export function behavior(t, files) {
  const user = world(t, notes(files));
  process.env.PROOFLEDGER_HOME = user.home;
  return {
    ...user,
    run: (more = {}) => run({ cwd: user.dir, isolation: 'process', layer: 'behavior', ...more }),
  };
}

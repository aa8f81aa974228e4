import type { Bench } from '../bench.js';
import type { Row } from '../table.js';

/** One with no declarations, and one whose declarations changed, which starts the compiler. */
const RELEASES = ['semver@7.6.3', 'uuid@11.1.0'];

export async function previousRows(bench: Bench): Promise<Row[]> {
  const rows: Row[] = [];
  for (const spec of RELEASES) {
    const run = (previous: string) => () =>
      bench.proofledger(['run', `npm:${spec}`, '--previous', previous], bench.folder('previous'));
    // The first run fills npm's cache.
    run('auto')();
    const { auto, none } = await bench.compare({ auto: run('auto'), none: run('none') });
    const work = `A run on ${spec} that compares`;
    rows.push({ work, ours: auto.ms, beside: '`--previous none`', theirs: none.ms, most: 1.6 });
  }
  return rows;
}

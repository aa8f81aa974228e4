import type { Bench, Cost } from '../bench.js';
import type { Row } from '../table.js';

/** A real package with a library and a command. */
const RELEASE = 'npm:semver@7.6.3';

export async function consumerRows(bench: Bench): Promise<Row[]> {
  const dir = bench.folder('consumers');
  const runOn = (...hosts: string[]): Cost =>
    bench.proofledger(['run', RELEASE, ...hosts.flatMap((host) => ['--host', host])], dir);
  const sides = { alone: () => runOn('npm'), all: () => runOn('npm', 'pnpm', 'yarn', 'bun', 'deno') };
  // The first run fills the caches.
  sides.all();
  const { alone, all } = await bench.compare(sides);
  return [
    {
      work: 'A run on npm, pnpm, Yarn, Bun and Deno',
      ours: all.ms,
      beside: 'npm alone',
      theirs: alone.ms,
      most: 3,
    },
  ];
}

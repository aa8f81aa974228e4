import type { Bench, Cost } from '../bench.js';
import type { Row } from '../table.js';

export async function workspaceRows(bench: Bench): Promise<Row[]> {
  const [few, many] = [bench.size(10), bench.size(50)];
  const [small, large] = [workspaceOf(bench, few), workspaceOf(bench, many)];
  const run = (dir: string, ...flags: string[]): Cost =>
    bench.proofledger(['run', '--workspaces', ...flags], dir);
  const sides = { fifth: () => run(small), whole: () => run(large), again: () => run(large, '--changed') };
  const { fifth, whole, again } = await bench.compare(sides, 1);
  return [
    {
      work: `A workspace of ${many} packages`,
      ours: whole.ms,
      beside: `One of ${few}`,
      theirs: fifth.ms,
      most: 6,
    },
    {
      work: 'The same again, with `--changed`',
      ours: again.ms,
      beside: 'The first run',
      theirs: whole.ms,
      most: 0.33,
    },
  ];
}

/** A binary tree: each package but the first depends on its parent, and so on all its ancestors. */
function workspaceOf(bench: Bench, count: number): string {
  const nameOf = (index: number): string => `@proofledger-bench/p${index}`;
  const members = Array.from({ length: count }, (_, index) => {
    const parent = index === 0 ? undefined : nameOf((index - 1) >> 1);
    const manifest = {
      name: nameOf(index),
      version: '1.0.0',
      license: 'MIT',
      files: ['index.js'],
      dependencies: parent && { [parent]: '^1.0.0' },
    };
    return Object.entries({
      'package.json': JSON.stringify(manifest),
      'index.js': `exports.depth = ${parent ? `require('${parent}').depth + 1` : 0};\n`,
      'README.md': `# ${manifest.name}\n`,
      LICENSE: 'MIT\n',
    }).map(([path, text]): [string, string] => [`packages/p${index}/${path}`, text]);
  });
  return bench.folder(`workspace-${count}`, {
    'package.json': JSON.stringify({ private: true, workspaces: ['packages/*'] }),
    ...Object.fromEntries(members.flat()),
  });
}

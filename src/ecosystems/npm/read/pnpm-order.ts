// pnpm 10 writes each `workspace:` dependency when its look-up ends, so two packs of one folder can differ in their
// order. Evidence for the first would then be stale for the second.
import { mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { create, extract } from 'tar';
import { isObject, textsOf } from '../../../core/json.js';
import { manifestIn } from './manifest.js';

export const DEPENDENCY_FIELDS = [
  'dependencies',
  'devDependencies',
  'optionalDependencies',
  'peerDependencies',
];

/** Puts those dependencies into the order that the folder's package.json has. It leaves an archive alone that has it already. */
export async function fixDependencyOrder(archive: string, dir: string, work: string): Promise<void> {
  const source = manifestIn(dir) ?? {};
  const orders = DEPENDENCY_FIELDS.map((field) => ({
    field,
    names: [...textsOf(source[field])]
      .filter(([, specifier]) => specifier.startsWith('workspace:'))
      .map(([name]) => name),
  })).filter(({ names }) => names.length > 1);
  if (orders.length === 0) return;

  const cwd = await mkdtemp(join(work, 'reordered-'));
  const paths: string[] = [];
  await extract({ file: archive, cwd, onReadEntry: ({ path }) => paths.push(path) });
  const packed = manifestIn(join(cwd, 'package')) ?? {};
  const fixed: Record<string, unknown> = { ...packed };
  for (const { field, names } of orders) {
    const listed = packed[field];
    if (!isObject(listed)) continue;
    const queue = names.filter((name) => name in listed);
    const keys = Object.keys(listed).map((name) => (names.includes(name) ? (queue.shift() ?? name) : name));
    fixed[field] = Object.fromEntries(keys.map((name) => [name, listed[name]]));
  }
  if (JSON.stringify(fixed) === JSON.stringify(packed)) return;
  const path = join(cwd, 'package/package.json');
  const ending = /\s*$/.exec(await readFile(path, 'utf8'))?.[0];
  await writeFile(path, JSON.stringify(fixed, null, 2) + ending);
  await create(
    {
      file: archive,
      cwd,
      gzip: true,
      portable: true,
      noDirRecurse: true,
      mtime: new Date('1985-10-26T08:15:00Z'),
    },
    paths,
  );
}

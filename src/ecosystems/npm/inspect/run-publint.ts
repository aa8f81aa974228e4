// publint's own entry opens all of a package's files at once, which can leave this process none to write a record with.
// So its core is called with files that are read one at a time. That is not its public interface, so its version is pinned.
import { readFileSync } from 'node:fs';
import type { Message, Result } from 'publint';

interface Core {
  core: (options: { pkgDir: string; vfs: object; level: 'warning'; strict: false }) => Promise<Result>;
}

function partOfPublint<Part>(path: string): Promise<Part> {
  return import(new URL(path, import.meta.resolve('publint')).href) as Promise<Part>;
}

const [{ core }, { createNodeVfs }] = await Promise.all([
  partOfPublint<Core>('shared/core.js'),
  partOfPublint<{ createNodeVfs: () => object }>('node/vfs-node.js'),
]);

/** publint's errors and warnings about an unpacked package. */
export async function runPublint(pkgDir: string): Promise<Message[]> {
  const vfs = { ...createNodeVfs(), readFile: async (path: string) => readFileSync(path, 'utf8') };
  return (await core({ pkgDir, vfs, level: 'warning', strict: false })).messages;
}

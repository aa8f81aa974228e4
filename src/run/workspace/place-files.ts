import { lstatSync, mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { linkOrCopy } from '../../core/links.js';
import { HarnessError } from '../../core/errors.js';
import { isWithin } from '../../core/folders.js';
import type { FixtureFile } from '../../core/generated/types.js';

/** Writes a case's fixture, and then its own files, into the workspace `dir`. */
export function placeFiles(
  dir: string,
  fixture: readonly FixtureFile[],
  texts: Readonly<Record<string, string>>,
): void {
  // Links come last, since one may have to be a copy of its target.
  const ordered = fixture.toSorted((a, b) => Number('link' in a) - Number('link' in b));
  for (const { path, base64, executable, link } of ordered) {
    const target = prepare(dir, path);
    if (link !== undefined) linkOrCopy(link, target, dir);
    else if (base64 === undefined) mkdirSync(target, { recursive: true });
    else writeFileSync(target, Buffer.from(base64, 'base64'), { mode: executable ? 0o755 : 0o644 });
  }
  for (const [path, text] of Object.entries(texts)) {
    writeFileSync(prepare(dir, path), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
}

/** Makes the parent folders of a path in the workspace, and clears its place. */
function prepare(dir: string, path: string): string {
  const target = resolve(dir, path);
  let parent = dirname(target);
  while (!lstatSync(parent, { throwIfNoEntry: false })) parent = dirname(parent);
  if (target === dir || !isWithin(dir, realpathSync(parent))) {
    throw new HarnessError(
      `the case's file ${path} would lie outside its workspace`,
      'Use a path inside it.',
    );
  }
  mkdirSync(dirname(target), { recursive: true });
  if (lstatSync(target, { throwIfNoEntry: false })?.isDirectory() === false) rmSync(target);
  return target;
}

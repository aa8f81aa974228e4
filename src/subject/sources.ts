import { sha256 } from '../core/digest.js';
import { ProofError } from '../core/errors.js';
import { cacheFolder, homeFolder, slashedPath } from '../core/folders.js';
import type { StoredSources } from '../core/generated/types.js';
import type { Sources } from '../core/subject.js';
import { count, listSome } from '../core/text.js';
import { leaveOut } from './own-files.js';
import { scanWorkingTree, type TreeOptions } from './working-tree.js';

/** What tools and redirections leave at the top of a project. No build reads it. */
const OUTPUT =
  /^(?:[^/]*\.(?:log|tap|tgz|tar\.gz)|(?:report|gate|run|audit|evidence|junit|results?)(?:[-.][^/]*)?\.(?:json|md|html|xml|txt)|(?:coverage|\.tap|\.nyc_output|\.turbo)\/.*)$/i;
/** A new file of these kinds is taken for a saved output, unless it joins a folder of sources or is a config. */
const DOCUMENT = /\.(?:json|md|html|xml|txt|svg|pub|pem|out)$/i;

/** The files that a folder's build may have read. Undefined when the folder is too large to tell. */
export async function scanSources(dir: string, options: TreeOptions): Promise<Sources | undefined> {
  const skip = (path: string): boolean =>
    OUTPUT.test(path) || /(?:^|\/)(?:node_modules|\.DS_Store)(?:\/|$)/.test(path);
  const ownFolders = [homeFolder(), cacheFolder()].map((folder) => `${slashedPath(dir, folder)}/`);
  try {
    const { files, leftOut } = await scanWorkingTree(dir, {
      ...options,
      ownFiles: [...options.ownFiles, ...ownFolders],
      skip,
    });
    // The file that this command's output goes to is still empty.
    return {
      files: new Map([...files].filter(([path, { size }]) => size > 0 || !DOCUMENT.test(path))),
      leftOut,
    };
  } catch (error) {
    if (error instanceof ProofError && error.code === 'subject-too-large') return undefined;
    throw error;
  }
}

const hashOf = (text: string): string => sha256(text).slice(0, 32);

/** Sources may be private while the ledger is published, so their names are stored only as hashes. */
export function storedSources({ files, leftOut }: Sources): StoredSources {
  const hashes = [...files].map(([path, { id }]): [string, string] => [hashOf(path), hashOf(path + id)]);
  return { files: Object.fromEntries(hashes), left_out: [...leftOut] };
}

/** How a folder's sources differ from those that were built, as "edited a.ts; added b.ts". Empty if they do not. */
export function changedSources(built: StoredSources, { files, leftOut }: Sources): string {
  const { kept } = leaveOut([...files.keys()], built.left_out);
  const known = new Set(kept.filter((path) => Object.hasOwn(built.files, hashOf(path))));
  const topFolderOf = (path: string): string => path.slice(0, path.indexOf('/') + 1);
  const folders = new Set([...known].map(topFolderOf).filter(Boolean));
  const mayBeRead = (path: string): boolean =>
    !DOCUMENT.test(path) || folders.has(topFolderOf(path)) || /config|^\./.test(path);

  const edited = [...known].filter(
    (path) => built.files[hashOf(path)] !== hashOf(path + files.get(path)?.id),
  );
  const added = kept.filter((path) => !known.has(path) && mayBeRead(path));
  const nowOwn = leftOut.filter((path) => Object.hasOwn(built.files, hashOf(path)));
  const removed = Object.keys(built.files).length - known.size - nowOwn.length;
  return [
    edited.length > 0 && `edited ${listSome(edited)}`,
    added.length > 0 && `added ${listSome(added)}`,
    removed > 0 && `removed ${count(removed, 'file')}`,
  ]
    .filter(Boolean)
    .join('; ');
}

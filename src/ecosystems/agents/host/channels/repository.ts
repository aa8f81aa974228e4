import { join } from 'node:path';
import { HarnessError } from '../../../../core/errors.js';
import { placeFiles } from '../../../../run/workspace/place-files.js';
import { failureMessage } from '../failure-message.js';
import type { Session } from '../session.js';

/** A host may name a plugin's folder after the commit, and a replay must find the same folder. */
const COMMIT = `
  export GIT_AUTHOR_DATE=2000-01-01T00:00:00Z GIT_COMMITTER_DATE=2000-01-01T00:00:00Z
  export GIT_DIR="$1"
  git init --quiet --bare
  mkdir -p "$1/info"
  echo '* -text -filter -ident -working-tree-encoding' > "$1/info/attributes"
  git -C "$2" --work-tree=. add --force .
  git -C "$3" --work-tree=. add --force --ignore-removal .
  git -C "$2" --work-tree=. -c user.name=proofledger -c user.email=proofledger@example.invalid \\
    commit --quiet --allow-empty --message release
  git config --global "url.file://$1.insteadOf" "$4"
`;

/**
 * Makes the released bytes a git repository, with `added` files over them, and resolves to its URL. The host
 * clones it as it would for a user. Given a folder it would run from there, and never miss what a clone leaves out.
 */
export async function publish(
  { trialFolder }: Session,
  name: string,
  { added = {}, parent }: { added?: Record<string, string>; parent?: string } = {},
): Promise<string> {
  // Most hosts refuse file://, so git is told where this address really is.
  const url = parent
    ? `${parent}/proofledger-${name}.git`
    : `https://release.invalid/proofledger/${name}.git`;
  const overlay = trialFolder.folder(`published/${name}`);
  placeFiles(overlay, [], added);
  const repository = join(trialFolder.root, 'published', `${name}.git`);
  const args = [repository, trialFolder.subjectDir, overlay, url];
  const made = await trialFolder.run(['sh', '-ec', COMMIT, 'sh', ...args]);
  if (made.exit === 0) return url;
  throw new HarnessError(
    `git could not make a repository of the release: ${failureMessage(made)}`,
    'Check that git works, and that the temporary folder has room.',
  );
}

/** Does the work on the first call, and gives every later call the same result. */
export function once<T>(work: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () => (result ??= work());
}

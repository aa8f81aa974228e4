import { shortDigest } from '../../../core/digest.js';
import { shownPath } from '../../../core/folders.js';
import type { Release } from '../../../core/generated/types.js';
import { releaseLabel } from '../../../core/subject.js';
import { plainLine } from '../plain-text.js';
import type { Style } from './style.js';

/** The line that says which bytes are meant. */
export function renderRelease(release: Release, style: Style): string {
  const { digest, commit, dirty } = release;
  const origin = commit ? `, commit ${commit.slice(0, 7)}${dirty ? ' with uncommitted changes' : ''}` : '';
  return `${style.bold(plainLine(releaseLabel(release)))}  ${style.dim(`tree ${shortDigest(digest)}${plainLine(origin)}`)}`;
}

export function shownLedger(ledger: string): string {
  return plainLine(shownPath(process.cwd(), ledger));
}

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { EXPORT_STATEMENT } from '../../core/folders.js';
import type { Digest } from '../../core/generated/types.js';

/** The names in an export's folder. */
export const NAMES = {
  bundle: EXPORT_STATEMENT,
  keylessBundle: 'keyless.sigstore.json',
  ledger: 'ledger',
  subject: 'subject.tgz',
  with: 'with',
  previous: 'previous',
  markdown: 'EVIDENCE.md',
  html: 'index.html',
  badge: 'badge.svg',
  key: 'key.pub',
  checkpoint: 'checkpoint',
  gitAttributes: '.gitattributes',
  npmIgnore: '.npmignore',
} as const;

export function companionFileName(digest: Digest): string {
  return `${NAMES.with}/${digest}.tgz`;
}

/** The archive of a release that the subject was compared with. */
export function previousFileName(digest: Digest): string {
  return `${NAMES.previous}/${digest}.tgz`;
}

/** An export that lost its bundle is still an export, so that it cannot pass for a sound ledger. */
export function isExport(dir: string): boolean {
  const has = (name: string): boolean => existsSync(join(dir, name));
  if (has(NAMES.bundle)) return has(NAMES.ledger) || has(NAMES.checkpoint);
  return has(NAMES.ledger) && (has(NAMES.subject) || has(NAMES.markdown));
}

/** Records beside an export's pages must not pass as a bare ledger, with nothing said of those pages. */
export function posesAsExport(dir: string): boolean {
  const signs = [NAMES.bundle, NAMES.subject, NAMES.markdown, NAMES.html, NAMES.badge];
  return existsSync(join(dir, 'records')) && signs.some((name) => existsSync(join(dir, name)));
}

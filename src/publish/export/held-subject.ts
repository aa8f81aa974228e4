import type { Subject } from '../../core/subject.js';
import type { LedgerFinding } from '../../ledger/entry.js';
import { describeChanges, fileListOf } from '../../ledger/records/file-list.js';
import { leaveOut } from '../../subject/own-files.js';
import { treeId } from '../../subject/tree-id.js';
import { describeRelease, type SoundExport } from './check.js';

/** The release that the auditor means. */
export interface Held {
  subject: Subject;
  shownAs: string;
  /** Whether it came from the registry. */
  isPublished: boolean;
}

export interface Comparison {
  mismatch?: LedgerFinding;
  /** What the auditor's copy has besides, as proofledger's own files. A folder ends in a slash. */
  notCompared: string[];
}

/** Compares it with what was proved. The statement's `left_out` files are skipped, unless it came from the registry. */
export function compareHeld(
  { subject: proved, basis }: SoundExport,
  { subject, shownAs, isPublished }: Held,
): Comparison {
  const { kept, leftOut } = leaveOut([...subject.files.keys()], isPublished ? [] : basis.left_out);
  const compared = new Set(kept);
  const files = new Map([...subject.files].filter(([path]) => compared.has(path)));
  const digest = treeId(files);
  const notCompared = [...new Set([...subject.leftOut, ...leftOut])].sort();
  if (digest === proved.release.digest) return { notCompared };

  const changes = describeChanges(fileListOf(proved.files), fileListOf(files));
  const message = `${shownAs} is ${describeRelease({ ...subject.release, digest })}, and what was proved is ${describeRelease(proved.release)}: ${changes}`;
  const next = subject.projectDir
    ? 'A checkout is packed without its build. If it needs one, compare the published archive.'
    : 'This export says nothing about those bytes.';
  return { mismatch: { code: 'subject-mismatch', message, next }, notCompared };
}

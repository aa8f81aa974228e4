import type { Digest } from '../core/generated/types.js';
import type { Entry } from './entry.js';
import { removeEvidence } from './evidence.js';
import { requireOwner } from './members.js';
import { ownDraft } from './own-records.js';
import type { Writer } from './writer.js';

/** Removes an evidence file on the record. Resolves to undefined when a record says so already. */
export async function withholdEvidence(
  writer: Writer,
  digest: Digest,
  reason: string,
): Promise<Entry | undefined> {
  const subject = { name: 'evidence', digest: { sha256: digest } };
  const [entry] = await writer.appendWith((head) => {
    requireOwner(writer, 'withhold evidence');
    return head.withheld[digest] ? [] : [ownDraft(head, 'withhold', subject, { digest, reason })];
  });
  // The record comes first: a crash here leaves a file that a second call removes, and never an unexplained gap.
  await removeEvidence(writer.dir, digest);
  return entry;
}

import { ProofError } from '../core/errors.js';
import type { Digest, MergedKey } from '../core/generated/types.js';
import type { Trust } from '../core/trust.js';
import { type Entry, evidenceOf, identityOf, type LedgerFinding } from './entry.js';
import { readEvidence, removeEvidence } from './evidence.js';
import { type Head, memberOf } from './head.js';
import { requireOwner } from './members.js';
import { ownDraft } from './own-records.js';
import { readLedger, type Reading, untrustedFinding } from './read.js';
import { rootOf } from './tree.js';
import type { Item, Writer } from './writer.js';

/** A record of another ledger, with as little of it parsed as a merge needs. */
export interface SourceLine extends Omit<Entry, 'subject' | 'predicate'> {
  line: Buffer;
  evidence: Digest[];
}

/** Another ledger, read whole and found intact. */
export interface Source {
  dir: string;
  reading: Reading;
  lines: SourceLine[];
}

/** So many keys still fit in one record. A source with more gets several merge records. */
const KEYS_PER_RECORD = 100;

export function sourceLine(entry: Entry, line: Buffer): SourceLine {
  const { subject: _subject, predicate: _predicate, ...header } = entry;
  return { ...header, line, evidence: evidenceOf(entry).map(([, digest]) => digest) };
}

/**
 * A merge vouches for every line that it takes in, so each signer whose lines will count has to be trusted.
 * A key that is admitted `here` is trusted for its own work, but only an owner can vouch for others.
 */
export function untrustedIn({ lines }: Source, here: Head, trust: Trust): LedgerFinding[] {
  const direct = lines.filter(({ merged }) => !merged);
  const untrusted = new Map<string, LedgerFinding>();
  for (const line of direct) {
    const { type, signer, index } = line;
    const isInert = (type === 'genesis' || type === 'key') && line !== direct.at(-1);
    if (line.trusted || isInert || untrusted.has(signer)) continue;
    const member = memberOf(here, signer);
    const isAdmitted = member?.status === 'admitted' && member.vouchers.some((id) => trust.keys.includes(id));
    if (isAdmitted && (member.role === 'owner' || (type !== 'merge' && type !== 'withhold'))) continue;
    untrusted.set(signer, { ...untrustedFinding(`record ${index}`, signer, trust), index });
  }
  return [...untrusted.values()];
}

/**
 * Takes in the lines that are new here, and resolves to how many each source gave. They all go into one
 * file, so that a merge that is killed cannot leave a source's passes without its failures.
 */
export async function mergeSources(writer: Writer, sources: readonly Source[]): Promise<number[]> {
  requireOwner(writer, 'merge');
  let added: number[] = [];
  await writer.appendIf({ read: () => identitiesIn(writer.dir) }, async (here, { head }) => {
    const items: Item[] = [];
    added = [];
    for (const source of sources) {
      const fresh = source.lines.filter((line) => here.size < here.add(identityOf(line)).size);
      await copyEvidence(writer, source, fresh);
      for (const { keys, lines } of batchesOf(source, fresh)) {
        items.push(
          mergeDraft({ origin: head.origin, size: head.size + items.length }, source, keys, lines.length),
        );
        for (const line of lines) items.push(line);
      }
      added.push(fresh.length);
    }
    return items;
  });
  for (const { reading } of sources) {
    for (const digest of Object.keys(reading.head.withheld)) await removeEvidence(writer.dir, digest);
  }
  return added;
}

async function identitiesIn(dir: string): Promise<{ state: Set<string>; reading: Reading }> {
  const state = new Set<string>();
  const reading = await readLedger(dir, { trust: 'anyone', visit: (entry) => state.add(identityOf(entry)) });
  return { state, reading };
}

async function copyEvidence(writer: Writer, { dir, reading }: Source, lines: SourceLine[]): Promise<void> {
  for (const digest of new Set(lines.flatMap(({ evidence }) => evidence))) {
    const evidence = await readEvidence(dir, digest, reading.head);
    if (evidence.status === 'present') await writer.store(evidence.bytes);
    else if (evidence.status !== 'withheld') {
      const message = `the evidence file ${digest} in ${dir} changed during the merge`;
      throw new ProofError('evidence-edited', message, 'Merge again. Nothing was appended.');
    }
  }
}

/** Splits the lines among merge records. Each lists its keys, again wherever a key's role or retirement changes. */
function batchesOf({ reading }: Source, lines: SourceLine[]): { keys: MergedKey[]; lines: Buffer[] }[] {
  const batches: { keys: MergedKey[]; lines: Buffer[] }[] = [];
  for (const entry of lines) {
    let batch = batches.at(-1);
    if (!batch || batch.keys.length === KEYS_PER_RECORD) batches.push((batch = { keys: [], lines: [] }));
    const { signer, role, line } = entry;
    const retired = reading.isRetired(entry);
    const before = batch.keys.findLast(({ key }) => key.id === signer);
    const key = memberOf(reading.head, signer)?.key;
    if (key && (before?.role !== role || before.retired !== retired)) {
      batch.keys.push({ key, role, retired, from: batch.lines.length });
    }
    batch.lines.push(line);
  }
  return batches;
}

function mergeDraft(
  place: Pick<Head, 'origin' | 'size'>,
  { reading }: Source,
  keys: MergedKey[],
  records: number,
): Item {
  const { checkpoint, head } = reading;
  const subject = { name: head.origin, digest: { sha256: rootOf(head) } };
  return ownDraft(place, 'merge', subject, { checkpoint, records, keys });
}

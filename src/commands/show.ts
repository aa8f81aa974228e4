import { isUtf8 } from 'node:buffer';
import { join } from 'node:path';
import type { ShowAnswer, ShownEvidence } from '../publish/answers/ledger.js';
import { locateProject } from '../ecosystems/project.js';
import { ProofError } from '../core/errors.js';
import type { Digest } from '../core/generated/types.js';
import type { PlaceOptions, TrustOptions } from '../core/options.js';
import { count, listSome } from '../core/text.js';
import type { Trust } from '../core/trust.js';
import { NAMES } from '../publish/export/layout.js';
import { type Entry, evidenceOf } from '../ledger/entry.js';
import { readEvidence } from '../ledger/evidence.js';
import type { Head } from '../ledger/head.js';
import { evidenceFileName } from '../ledger/layout.js';
import { damageError, missingError, readLedger } from '../ledger/read.js';
import { summaryOf } from '../ledger/records/summary.js';
import { type BrowsedLedger, browseLedger, trustFor } from './shared/ledger-access.js';

export interface ShowOptions extends PlaceOptions, TrustOptions {
  /** A record's index, or at least four characters of its id. */
  id: string | number;
}

/** One record, with its evidence. */
export async function show(options: ShowOptions): Promise<ShowAnswer> {
  const project = await locateProject(options);
  const trust = await trustFor(project, options);
  return browseLedger(project, (browsed) => showIn(browsed, options.id, trust));
}

async function showIn(browsed: BrowsedLedger, id: ShowOptions['id'], trust: Trust): Promise<ShowAnswer> {
  const { dir: ledger, memory } = browsed;
  const wanted = String(id)
    .trim()
    .toLowerCase()
    .replace(/^(#|sha256:)/, '');
  let byIndex: Entry | undefined;
  const byId: Entry[] = [];
  const reading = await readLedger(ledger, {
    trust,
    memory,
    visit(entry) {
      if (String(entry.index) === wanted) byIndex = entry;
      if (wanted.length >= 4 && entry.id.startsWith(wanted)) byId.push(entry);
    },
  });
  const findings = reading.findings.filter(({ code }) => code !== 'untrusted');
  const [entry, ...others] = byIndex ? [byIndex] : byId;
  if (!entry && !reading.intact) throw damageError(ledger, findings);
  if (!entry) throw reading.size === 0 ? missingError(ledger) : unknownError(wanted, reading.size);
  if (others.length > 0) {
    const message = `${wanted} starts the ids of the records ${listSome(byId.map(({ index }) => String(index)))}`;
    throw new ProofError('record-ambiguous', message, 'Give more of the id, or the index.');
  }

  const evidence = await Promise.all(
    evidenceOf(entry).map(([label, digest]) => shownEvidence(browsed, reading.head, label, digest)),
  );
  const ok = reading.intact && evidence.every(({ status }) => status === 'present' || status === 'withheld');
  return { ok, ...entry, summary: summaryOf(entry), retired: reading.isRetired(entry), evidence, findings };
}

async function shownEvidence(
  { dir, isCopy }: BrowsedLedger,
  head: Head,
  label: string,
  digest: Digest,
): Promise<ShownEvidence> {
  const evidence = await readEvidence(dir, digest, head);
  const shown = { label, digest, status: evidence.status };
  if (evidence.status === 'withheld') return { ...shown, reason: evidence.withheld.reason };
  if (evidence.status !== 'present') return shown;
  const { bytes } = evidence;
  const text = isUtf8(bytes) && !bytes.includes(0) ? { text: bytes.toString() } : {};
  const path = join(isCopy ? NAMES.ledger : dir, evidenceFileName(digest));
  return { ...shown, path, bytes: bytes.length, ...text };
}

function unknownError(wanted: string, size: number): ProofError {
  const message = `none of the ledger's ${count(size, 'record')} has the index or id "${wanted}"`;
  const next = 'Give an index, or at least four characters of an id, as `proofledger log` lists them.';
  return new ProofError('record-unknown', message, next);
}

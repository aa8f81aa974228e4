import type { Digest, Role } from '../core/generated/types.js';
import { type Entry, evidenceOf, identityOf, type LedgerFinding } from '../ledger/entry.js';
import { checkEvidence } from '../ledger/evidence.js';
import type { Head, Member, Withheld } from '../ledger/head.js';
import { evidenceFileName } from '../ledger/layout.js';
import { readLedger, type Reading, type ReadOptions } from '../ledger/read.js';
import { MAX_FINDINGS } from '../ledger/scan.js';
import { schemaFaultOf } from './known-types.js';
import { type ReleaseTally, RunTally, type UnfinishedRun } from './run-tally.js';

/** What an audit says of a ledger. Plain JSON. */
export interface LedgerAudit {
  intact: boolean;
  trusted: boolean;
  size: number;
  /** The last seal's signed note. Keep it for `--since`. */
  checkpoint: string | null;
  findings: LedgerFinding[];
  /** The key of the last seal. */
  sealer: string | null;
  keys: { id: string; role: Role; status: Member['status'] }[];
  /** How many evidence files were checked. */
  evidence: number;
  /** With `present`, the record stands but the file is still there. */
  withheld: (Withheld & { present: boolean })[];
  releases: ReleaseTally[];
  /** These are no damage. */
  interrupted: UnfinishedRun[];
}

/**
 * Verifies all of a ledger: every seal, signature and evidence file, and each known record against its schema.
 * `visit` gets only records that match their schema; as with `readLedger`, use none unless the audit is intact.
 */
export async function auditLedger(
  dir: string,
  { visit, ...options }: Omit<ReadOptions, 'keep'>,
): Promise<{ audit: LedgerAudit; reading: Reading }> {
  const contents = new Contents(dir);
  const reading = await readLedger(dir, {
    ...options,
    visit(entry, line) {
      if (contents.add(entry)) visit?.(entry, line);
    },
  });
  const { head, size, checkpoint, trusted } = reading;
  const faults = contents.findings(head);
  const untrustedLast = ({ code }: LedgerFinding): number => Number(code === 'untrusted');
  const audit: LedgerAudit = {
    intact: reading.intact && faults.length === 0,
    trusted,
    size,
    checkpoint,
    findings: [...reading.findings, ...faults].sort((a, b) => untrustedLast(a) - untrustedLast(b)),
    sealer: head.last?.vouchers[0] ?? null,
    keys: Object.values(head.keys).map(({ key, role, status }) => ({ id: key.id, role, status })),
    evidence: contents.evidenceFiles,
    withheld: Object.values(head.withheld).map((withheld) => ({
      ...withheld,
      present: checkEvidence(dir, withheld.digest) !== 'missing',
    })),
    releases: contents.runs.releases,
    interrupted: contents.runs.interrupted,
  };
  return { audit, reading };
}

/** Checks what the records say and name, which the seals alone cannot. */
class Contents {
  readonly runs = new RunTally();
  readonly #dir: string;
  readonly #faults: LedgerFinding[] = [];
  readonly #seen = new Set<string>();
  readonly #evidence = new Set<Digest>();
  /** A later record may yet say that one of these was withheld. */
  readonly #lost = new Map<Digest, LedgerFinding>();

  constructor(dir: string) {
    this.#dir = dir;
  }

  /** Returns whether the record is sound. */
  add(entry: Entry): boolean {
    const { index, type } = entry;
    this.#checkEvidenceOf(entry);
    const fault = schemaFaultOf(entry);
    if (fault) return this.#refuse('record-invalid', index, `is not a valid ${type}: ${fault}`);
    // A plan has a nonce, and a result has its run and trial, so neither is ever written twice.
    if (
      (type === 'plan' || type === 'result') &&
      this.#seen.size === this.#seen.add(identityOf(entry)).size
    ) {
      return this.#refuse('record-doubled', index, `repeats an earlier ${type}`);
    }
    this.runs.add(entry);
    return true;
  }

  get evidenceFiles(): number {
    return this.#evidence.size - this.#lost.size;
  }

  findings({ withheld }: Head): LedgerFinding[] {
    const lost = [...this.#lost].filter(([digest]) => !withheld[digest]).map(([, finding]) => finding);
    return [...this.#faults, ...lost.slice(0, MAX_FINDINGS)];
  }

  #checkEvidenceOf(entry: Entry): void {
    const { index } = entry;
    for (const [label, digest] of evidenceOf(entry)) {
      if (this.#evidence.has(digest)) continue;
      this.#evidence.add(digest);
      const status = checkEvidence(this.#dir, digest);
      if (status === 'present') continue;
      const message = `${evidenceFileName(digest)}, the ${label} of record ${index}, ${status === 'missing' ? 'is' : 'was'} ${status}`;
      this.#lost.set(digest, { code: `evidence-${status}`, message, index });
    }
  }

  #refuse(code: string, index: number, what: string): false {
    if (this.#faults.length < MAX_FINDINGS)
      this.#faults.push({ code, message: `record ${index} ${what}`, index });
    return false;
  }
}

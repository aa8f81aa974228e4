import type { Digest } from '../../core/generated/types.js';
import { type Entry, evidenceOf, identityOf, type LedgerFinding } from '../entry.js';
import { checkEvidence } from '../evidence.js';
import type { Head } from '../head.js';
import { evidenceFileName } from '../layout.js';
import { MAX_FINDINGS } from '../scan.js';
import { schemaFaultOf } from './known-types.js';

/** Checks what the records say and name, which the seals alone cannot. */
export class Contents {
  /** The evidence files that were looked for. */
  readonly evidence = new Set<Digest>();
  readonly #dir: string;
  readonly #faults: LedgerFinding[] = [];
  readonly #seen = new Set<string>();
  /** A later record may yet say that one of these was withheld. */
  readonly #lost = new Map<Digest, LedgerFinding>();

  constructor(dir: string) {
    this.#dir = dir;
  }

  /** A record that is not sound becomes a finding. */
  isSound(entry: Entry): boolean {
    const { index, type } = entry;
    const fault = schemaFaultOf(entry);
    if (fault) return this.#refuse('record-invalid', index, `is not a valid ${type}: ${fault}`);
    // A plan has a nonce, and a result has its run and trial, so neither is ever written twice.
    if (type !== 'plan' && type !== 'result') return true;
    const identity = identityOf(entry);
    if (this.#seen.has(identity)) return this.#refuse('record-doubled', index, `repeats an earlier ${type}`);
    this.#seen.add(identity);
    return true;
  }

  get evidenceFiles(): number {
    return this.evidence.size - this.#lost.size;
  }

  findings({ withheld }: Head): LedgerFinding[] {
    const lost = [...this.#lost].filter(([digest]) => !withheld[digest]).map(([, finding]) => finding);
    return [...this.#faults, ...lost.slice(0, MAX_FINDINGS)];
  }

  checkEvidenceOf(entry: Entry): void {
    const { index } = entry;
    for (const [label, digest] of evidenceOf(entry)) {
      if (this.evidence.has(digest)) continue;
      this.evidence.add(digest);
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

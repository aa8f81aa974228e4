// Apart from the code that makes it, since the library's public types must not need Node's.
import type { Role } from '../../core/generated/types.js';
import type { LedgerFinding } from '../entry.js';
import type { Member, Withheld } from '../head.js';
import type { ReleaseTally, UnfinishedRun } from './run-tally.js';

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
  /** `present` means that a file was recorded as withheld, and has not been removed yet. */
  withheld: (Withheld & { present: boolean })[];
  releases: ReleaseTally[];
  /** Runs that ended early, which does not damage a ledger. */
  interrupted: UnfinishedRun[];
}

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
  /** With `present`, the record stands but the file is still there. */
  withheld: (Withheld & { present: boolean })[];
  releases: ReleaseTally[];
  /** These are no damage. */
  interrupted: UnfinishedRun[];
}

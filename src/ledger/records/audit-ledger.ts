import type { Digest } from '../../core/generated/types.js';
import type { LedgerFinding } from '../entry.js';
import { checkEvidence } from '../evidence.js';
import { readLedger, type Reading, type ReadOptions } from '../read.js';
import type { LedgerAudit } from './audit-summary.js';
import { Contents } from './contents.js';
import { RunTally } from './run-tally.js';

/**
 * Verifies all of a ledger: every seal, signature and evidence file, and each known record against its schema.
 * `evidence` lists the files that the records name, less those withheld. `visit` gets only records that match their schema; as with `readLedger`, use none unless the audit is intact.
 */
export async function auditLedger(
  dir: string,
  { visit, ...options }: Omit<ReadOptions, 'keep'>,
): Promise<{ audit: LedgerAudit; reading: Reading; evidence: Digest[] }> {
  const contents = new Contents(dir);
  const runs = new RunTally();
  const reading = await readLedger(dir, {
    ...options,
    visit(entry, line) {
      contents.checkEvidenceOf(entry);
      if (!contents.isSound(entry)) return;
      runs.add(entry);
      visit?.(entry, line);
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
    releases: runs.releases,
    interrupted: runs.interrupted,
  };
  return { audit, reading, evidence: [...contents.evidence].filter((digest) => !head.withheld[digest]) };
}

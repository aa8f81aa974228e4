import { resolve } from 'node:path';
import { locateProject } from '../config/project.js';
import { readCheckpoint } from '../ledger/growth.js';
import { forget } from '../ledger/memory.js';
import { missingError } from '../ledger/read.js';
import { auditLedger } from '../records/audit-ledger.js';
import type { AuditAnswer } from '../report/ledger-answers.js';
import { type LedgerOptions, trustFor, type TrustOptions } from './ledger-access.js';

export interface AuditOptions extends LedgerOptions, TrustOptions {
  /** Default: the project's ledger. */
  source?: string;
  /** A file with a checkpoint that the ledger has to extend. */
  since?: string;
  /** Forget what this machine saw in the ledger's folder before. */
  acceptRollback?: boolean;
}

/** Verifies a ledger, and says what it shows. It runs no case. */
export async function audit(options: AuditOptions = {}): Promise<AuditAnswer> {
  const project = await locateProject({ cwd: options.cwd, config: options.config, ledger: options.ledger });
  const ledger = options.source === undefined ? project.ledger : resolve(project.cwd, options.source);
  const trust = await trustFor(project, options);
  const since = options.since === undefined ? undefined : await readCheckpoint(options.since, project.cwd);
  if (options.acceptRollback) forget(ledger);

  const { audit: found } = await auditLedger(ledger, { trust, since });
  if (found.size === 0 && found.intact && !options.acceptRollback) throw missingError(ledger);
  const { intact, trusted, ...rest } = found;
  return {
    ok: intact && trusted,
    intact,
    trusted,
    supported: null,
    ...rest,
    ledger,
    trust,
    since: since?.size ?? null,
  };
}

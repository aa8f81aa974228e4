import type { ExportAuditAnswer } from '../publish/answers/export.js';
import type { AuditAnswer } from '../publish/answers/ledger.js';
import { locateProject, type Project } from '../ecosystems/project.js';
import { ProofError } from '../core/errors.js';
import type { ExportQuestions, PlaceOptions, TrustOptions } from '../core/options.js';
import { posesAsExport } from '../publish/export/layout.js';
import { notAnExport, type OpenSource, openSource } from '../publish/export/source.js';
import { readCheckpoint } from '../ledger/growth.js';
import { forget } from '../ledger/memory.js';
import { missingError } from '../ledger/read.js';
import { auditLedger } from '../ledger/records/audit-ledger.js';
import { withScratch } from '../core/scratch.js';
import type { Checkpoint } from '../ledger/signing/note.js';
import { trustFor } from './shared/ledger-access.js';

export interface AuditOptions extends PlaceOptions, TrustOptions, ExportQuestions {
  /** A ledger, or an export as a folder, a .tgz or the URL of one, or `npm:NAME@VERSION` for the export that it names. Default: the project's ledger. */
  source?: string;
  /** A file with a checkpoint that the ledger has to extend. */
  since?: string;
  /** Forget what this machine saw in the ledger's folder before. */
  acceptRollback?: boolean;
}

const NAME_A_SOURCE =
  "Name an export (a folder with release.sigstore.json, a .tgz or its URL) or a ledger's folder. With no SOURCE, audit reads this project's ledger.";

/** Verifies a ledger or an export, and says what it shows. It runs no case. */
export async function audit(options: AuditOptions = {}): Promise<AuditAnswer | ExportAuditAnswer> {
  const project = await locateProject({ cwd: options.cwd, config: options.config, ledger: options.ledger });
  const { cwd } = project;
  const since = options.since === undefined ? undefined : await readCheckpoint(options.since, cwd);
  return withScratch(async (scratch) => {
    const opening = { cwd, scratch, signal: options.signal };
    if (options.source?.startsWith('npm:')) {
      const { auditByName } = await import('./shared/audit-export.js');
      return auditByName(project, options.source, { ...options, since, scratch });
    }
    const source = await openSource(options.source ?? project.ledger, opening);
    // An archive that was stripped down to its ledger must not pass as one, with nothing said of its claims.
    if (!source.isExport && source.isCopy) throw notAnExport(source);
    if (!source.isExport && !posesAsExport(source.dir))
      return auditBareLedger(source, project, options, since);
    const { auditExportIn } = await import('./shared/audit-export.js');
    return auditExportIn(project, source, { ...options, since, scratch });
  });
}

async function auditBareLedger(
  { dir: ledger, shownAs }: OpenSource,
  project: Project,
  options: AuditOptions,
  since: Checkpoint | undefined,
): Promise<AuditAnswer> {
  const trust = await trustFor(project, options);
  if (options.acceptRollback) forget(ledger);

  const isNamed = options.source !== undefined;
  const { audit: found } = await auditLedger(ledger, { trust, since }).catch((error: unknown) => {
    const isOther = isNamed && error instanceof ProofError && error.code === 'not-a-ledger';
    throw isOther
      ? new ProofError(error.code, `${shownAs} is neither an export nor a ledger`, NAME_A_SOURCE)
      : error;
  });
  if (found.size === 0 && found.intact && !options.acceptRollback) {
    throw isNamed
      ? new ProofError('ledger-missing', `there is no ledger or export at ${shownAs}`, NAME_A_SOURCE)
      : missingError(ledger);
  }
  if ((options.subject ?? options.identity ?? options.issuer ?? options.trustedRoot) !== undefined) {
    const next = 'To judge a release by a ledger, use `proofledger gate SUBJECT --ledger DIR`.';
    throw new ProofError(
      'usage',
      `--subject and --identity are for an export, and ${shownAs} is a bare ledger`,
      next,
    );
  }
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

import { join } from 'node:path';
import type { Project } from '../../plan/config/project.js';
import { listOf } from '../../core/option-checks.js';
import type { SignOptions, TrustOptions } from '../../core/options.js';
import type { Trust } from '../../core/trust.js';
import { hasLedger } from '../../ledger/layout.js';
import { missingError } from '../../ledger/read.js';
import { openWriter, type Writer } from '../../ledger/writer.js';
import { loadSigner } from '../../ledger/signing/signer.js';
import { resolveTrust } from '../../ledger/signing/trust.js';
import { NAMES } from '../../publish/export/layout.js';
import { notAnExport, openSource } from '../../publish/export/source.js';
import { withScratch } from '../../core/scratch.js';

export function trustFor(project: Project, { trust }: TrustOptions): Promise<Trust> {
  return resolveTrust(
    { keys: listOf(trust), dir: project.cwd },
    { keys: project.trust, dir: project.configDir },
  );
}

/** Opens the ledger for writing, and refuses to create one. */
export async function openExisting({ ledger }: Project, options: SignOptions): Promise<Writer> {
  if (!hasLedger(ledger)) throw missingError(ledger);
  return openWriter(ledger, await loadSigner(options.as));
}

export interface BrowsedLedger {
  dir: string;
  /** Whether to check that the ledger only grew since it was last read. Not for an export, which may be replaced. */
  memory: boolean;
  /** Whether `dir` is gone once the command ends. */
  isCopy: boolean;
}

/** For a command that only reads records, `--ledger` may also name an export. */
export function browseLedger<Answer>(
  { ledger, cwd }: Project,
  use: (browsed: BrowsedLedger) => Promise<Answer>,
): Promise<Answer> {
  return withScratch(async (scratch) => {
    const source = await openSource(ledger, { cwd, scratch });
    const { dir, isCopy, isExport } = source;
    if (isCopy && !isExport) throw notAnExport(source);
    return use({ dir: isExport ? join(dir, NAMES.ledger) : dir, memory: !isExport, isCopy });
  });
}

import type { Project } from '../../plan/config/project.js';
import { listOf } from '../../core/option-checks.js';
import type { SignOptions, TrustOptions } from '../../core/options.js';
import type { Trust } from '../../core/trust.js';
import { hasLedger } from '../../ledger/layout.js';
import { missingError } from '../../ledger/read.js';
import { openWriter, type Writer } from '../../ledger/writer.js';
import { loadSigner } from '../../ledger/signing/signer.js';
import { resolveTrust } from '../../ledger/signing/trust.js';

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

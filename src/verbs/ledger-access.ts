import type { Project, ProjectOptions } from '../config/project.js';
import { listOf, type OneOrMore } from '../core/options.js';
import { hasLedger } from '../ledger/layout.js';
import { missingError } from '../ledger/read.js';
import { openWriter, type Writer } from '../ledger/writer.js';
import { loadSigner } from '../signing/signer.js';
import { resolveTrust, type Trust } from '../signing/trust.js';

export type LedgerOptions = Omit<ProjectOptions, 'subject'>;

export interface TrustOptions {
  /** PEM files or fingerprints. Default: the config's `trust`, else your own keys. */
  trust?: OneOrMore;
}

export interface SignOptions {
  /** Which of your keys signs. */
  as?: string;
}

export function trustFor(project: Project, { trust }: TrustOptions): Promise<Trust> {
  return resolveTrust(
    { keys: listOf(trust), dir: project.cwd },
    { keys: project.trust, dir: project.configDir },
  );
}

/** For a job that makes no sense in a new ledger. */
export async function openExisting({ ledger }: Project, options: SignOptions): Promise<Writer> {
  if (!hasLedger(ledger)) throw missingError(ledger);
  return openWriter(ledger, await loadSigner(options.as));
}

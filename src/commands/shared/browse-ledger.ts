import { join } from 'node:path';
import type { Project } from '../../plan/config/project.js';
import { NAMES } from '../../publish/export/layout.js';
import { notAnExport, openSource } from '../../publish/export/source.js';
import { withScratch } from '../../core/scratch.js';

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

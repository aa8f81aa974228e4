import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { MergeAnswer, MergedSource } from '../publish/answers/ledger.js';
import { locateProject } from '../ecosystems/project.js';
import { ProofError } from '../core/errors.js';
import { STATE_FOLDER } from '../core/folders.js';
import { listOf } from '../core/option-checks.js';
import type { OneOrMore, PlaceOptions, SignOptions, TrustOptions } from '../core/options.js';
import type { Trust } from '../core/trust.js';
import { NAMES } from '../publish/export/layout.js';
import { type OpenSource, openSource } from '../publish/export/source.js';
import type { LedgerFinding } from '../ledger/entry.js';
import type { Head } from '../ledger/head.js';
import { mergeSources, type Source, sourceLine, type SourceLine, untrustedIn } from '../ledger/merge.js';
import { damageError, readLedger } from '../ledger/read.js';
import { openWriter } from '../ledger/writer.js';
import { auditLedger } from '../ledger/records/audit-ledger.js';
import { withScratch } from '../core/scratch.js';
import { loadSigner } from '../ledger/signing/signer.js';
import { trustFor } from './shared/ledger-access.js';

export interface MergeOptions extends PlaceOptions, SignOptions, TrustOptions {
  /** Ledgers, exports (folders or .tgz), or projects that hold a ledger. */
  sources: OneOrMore;
}

/** Copies in the records of other ledgers. If one source is refused, nothing is copied. */
export async function merge(options: MergeOptions): Promise<MergeAnswer> {
  const names = listOf(options.sources);
  if (!names) throw new ProofError('usage', 'no source was given', 'Name the ledgers or exports to merge.');
  const project = await locateProject(options);
  const { ledger } = project;
  const signer = await loadSigner(options.as);
  const trust = await trustFor(project, options);
  const here = await readLedger(ledger, { trust, keep: () => false });
  if (!here.intact) throw damageError(ledger, here.findings);

  return withScratch(async (scratch) => {
    const read: { source?: Source; report: MergedSource }[] = [];
    for (const name of names) {
      const opened = await openSource(name, { cwd: project.cwd, scratch });
      const findings = await damageAround(opened, scratch);
      const report = { source: opened.shownAs, intact: false, trusted: false, size: 0, added: 0, findings };
      read.push(findings.length > 0 ? { report } : await readSource(opened, here.head, trust));
    }
    const reports = read.map(({ report }) => report);
    if (reports.some(({ findings }) => findings.length > 0))
      return { ok: false, ledger, trust, sources: reports };

    const added = await mergeSources(
      await openWriter(ledger, signer),
      read.flatMap(({ source }) => source ?? []),
    );
    const sources = reports.map((report, position) => ({ ...report, added: added[position] ?? 0 }));
    return { ok: true, ledger, trust, sources };
  });
}

/** An export has to be intact as a whole, since only its statement says where its ledger ends. */
async function damageAround({ isExport, dir }: OpenSource, scratch: string): Promise<LedgerFinding[]> {
  if (!isExport) return [];
  const { checkExport } = await import('../publish/export/check.js');
  return (await checkExport(dir, { trust: 'anyone', scratch })).findings;
}

async function readSource(
  opened: OpenSource,
  here: Head,
  trust: Trust,
): Promise<{ source: Source; report: MergedSource }> {
  const name = opened.shownAs;
  const places = [NAMES.ledger, join(STATE_FOLDER, 'ledger'), '.'].map((place) => join(opened.dir, place));
  const dir = places.find((place) => existsSync(join(place, 'records')));
  if (!dir) throw noLedgerError(name);
  const lines: SourceLine[] = [];
  const { audit, reading } = await auditLedger(dir, {
    trust,
    memory: false,
    visit: (entry, line) => lines.push(sourceLine(entry, line)),
  });
  const { intact, size } = audit;
  if (intact && size === 0) throw noLedgerError(name);
  const source = { dir, reading, lines };
  const untrusted = untrustedIn(source, here, trust);
  const findings = intact ? untrusted : audit.findings.filter(({ code }) => code !== 'untrusted');
  return {
    source,
    report: { source: name, intact, trusted: untrusted.length === 0, size, added: 0, findings },
  };
}

function noLedgerError(name: string): ProofError {
  const next = 'Name a ledger, or an export as a folder or a .tgz. Nothing was merged.';
  return new ProofError('ledger-missing', `there is no ledger in ${name}`, next);
}

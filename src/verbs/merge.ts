import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { locateProject } from '../config/project.js';
import { ProofError } from '../core/errors.js';
import { STATE_FOLDER } from '../core/folders.js';
import { readCheckpoint } from '../ledger/growth.js';
import type { Head } from '../ledger/head.js';
import { mergeSources, type Source, sourceLine, type SourceLine, untrustedIn } from '../ledger/merge.js';
import { damageError, readLedger } from '../ledger/read.js';
import { openWriter } from '../ledger/writer.js';
import { auditLedger } from '../records/audit-ledger.js';
import type { MergeAnswer, MergedSource } from '../report/ledger-answers.js';
import { withScratch } from '../sandbox/scratch.js';
import type { Checkpoint } from '../signing/note.js';
import { loadSigner } from '../signing/signer.js';
import type { Trust } from '../signing/trust.js';
import { type LedgerOptions, type SignOptions, trustFor, type TrustOptions } from './ledger-access.js';

export interface MergeOptions extends LedgerOptions, SignOptions, TrustOptions {
  /** Ledgers, exports (folders or .tgz), or projects that hold a ledger. */
  sources: readonly string[];
}

/** A source's ledger. An export also says where its ledger ends. */
interface Located {
  name: string;
  dir: string;
  since?: Checkpoint;
}

/** Takes in the records of other ledgers: those of every source, or none. */
export async function merge(options: MergeOptions): Promise<MergeAnswer> {
  const project = await locateProject(options);
  const { ledger } = project;
  const signer = await loadSigner(options.as);
  const trust = await trustFor(project, options);
  const here = await readLedger(ledger, { trust, keep: () => false });
  if (!here.intact) throw damageError(ledger, here.findings);

  return withScratch(async (scratch) => {
    const read: { source: Source; report: MergedSource }[] = [];
    for (const [position, name] of options.sources.entries()) {
      read.push(
        await readSource(await locate(name, project.cwd, join(scratch, `${position}`)), here.head, trust),
      );
    }
    const reports = read.map(({ report }) => report);
    if (reports.some(({ findings }) => findings.length > 0))
      return { ok: false, ledger, trust, sources: reports };

    const added = await mergeSources(
      await openWriter(ledger, signer),
      read.map(({ source }) => source),
    );
    const sources = reports.map((report, position) => ({ ...report, added: added[position] ?? 0 }));
    return { ok: true, ledger, trust, sources };
  });
}

async function locate(name: string, cwd: string, unpackTo: string): Promise<Located> {
  let folder = resolve(cwd, name);
  if (statSync(folder, { throwIfNoEntry: false })?.isFile()) {
    const { unpackArchive } = await import('../subject/unpack.js');
    await unpackArchive({ path: folder, shownAs: name }, unpackTo);
    folder = unpackTo;
  }
  const places = [join(folder, 'ledger'), join(folder, STATE_FOLDER, 'ledger'), folder];
  const dir = places.find((place) => existsSync(join(place, 'records')));
  if (!dir) throw noLedgerError(name);
  const kept = join(folder, 'checkpoint');
  return { name, dir, ...(existsSync(kept) && { since: await readCheckpoint(kept, cwd) }) };
}

async function readSource(
  { name, dir, since }: Located,
  here: Head,
  trust: Trust,
): Promise<{ source: Source; report: MergedSource }> {
  const lines: SourceLine[] = [];
  const { audit, reading } = await auditLedger(dir, {
    trust,
    since,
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

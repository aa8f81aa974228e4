import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../core/digest.js';
import type { Digest, ExportBasis } from '../../core/generated/types.js';
import type { LedgerFinding } from '../../ledger/entry.js';
import { digestOfFile } from '../../ledger/files.js';
import { evidenceFileName, LITTER } from '../../ledger/layout.js';
import { companionFileName, NAMES } from './layout.js';

export interface Listing {
  /** With forward slashes. */
  files: string[];
  /** Links, pipes and the like. Nothing may be read through one. */
  others: string[];
}

/** The ledger's own check follows these, by their numbers. */
const RECORD_FILE = /^ledger\/records\/\d{10}\.jsonl$/;

/** What git and file managers keep in a folder is no part of the export, and nothing reads it. */
export function listExport(dir: string, prefix = '', listing: Listing = { files: [], others: [] }): Listing {
  for (const entry of readdirSync(join(dir, prefix), { withFileTypes: true })) {
    if (prefix + entry.name === '.git' || (entry.isFile() && LITTER.test(entry.name))) continue;
    if (entry.isDirectory()) listExport(dir, `${prefix}${entry.name}/`, listing);
    else listing[entry.isFile() ? 'files' : 'others'].push(prefix + entry.name);
  }
  return listing;
}

/** Compares an export's files with its statement. `evidence` is what the ledger's records name and still hold. */
export function checkFiles(
  dir: string,
  { files }: Listing,
  basis: ExportBasis,
  evidence: Iterable<Digest> | undefined,
): LedgerFinding[] {
  const present = new Set(files);
  const signed = new Map([
    ...Object.entries(basis.files),
    [NAMES.key, sha256(basis.key.pem)],
    [NAMES.checkpoint, sha256(basis.checkpoint)],
  ]);
  const archives = [NAMES.subject, ...basis.with.map(({ digest }) => companionFileName(digest))];
  const named = new Set([...(evidence ?? [])].map((digest) => `${NAMES.ledger}/${evidenceFileName(digest)}`));
  // A damaged ledger cannot say which evidence belongs to it.
  const isInLedger = (path: string): boolean =>
    evidence ? RECORD_FILE.test(path) || named.has(path) : path.startsWith(`${NAMES.ledger}/`);

  const missing = [...new Set([...signed.keys(), ...archives])].filter((path) => !present.has(path));
  const edited = [...signed].filter(
    ([path, digest]) => present.has(path) && digestOfFile(join(dir, path)) !== digest,
  );
  const added = files.filter((path) => path !== NAMES.bundle && !signed.has(path) && !isInLedger(path));
  return [
    ...edited.map(([path]) => ({
      code: 'export-file-edited',
      message: `${path} is not the file that was signed`,
    })),
    ...missing.map(missingFinding),
    ...added.sort().map((path) => ({
      code: 'export-file-added',
      message: `${path} was added after the export was signed`,
    })),
  ];
}

function missingFinding(path: string): LedgerFinding {
  const finding = { code: 'export-file-missing', message: `${path} is missing` };
  const next =
    'Copies and ignore rules often drop dotfiles and archives. Get the whole export, best as a .tgz.';
  return /^\.|\.tgz$/.test(path) ? { ...finding, next } : finding;
}

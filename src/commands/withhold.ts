import { basename } from 'node:path';
import type { WithholdAnswer } from '../publish/answers/ledger.js';
import { locateProject } from '../ecosystems/project.js';
import { shortDigest } from '../core/digest.js';
import { ProofError } from '../core/errors.js';
import type { Digest } from '../core/generated/types.js';
import type { PlaceOptions, SignOptions } from '../core/options.js';
import { listSome } from '../core/text.js';
import { type Entry, evidenceOf, isDigest } from '../ledger/entry.js';
import { checkEvidence } from '../ledger/evidence.js';
import { damageError, readLedger } from '../ledger/read.js';
import { withholdEvidence } from '../ledger/withhold.js';
import { predicateOf } from '../ledger/records/known-types.js';
import { openExisting } from './shared/ledger-access.js';

export interface WithholdOptions extends PlaceOptions, SignOptions {
  /** At least eight characters of the digest of an evidence file, or of the output that it holds. */
  digest: string;
  reason: string;
}

type Mention = WithholdAnswer['records'][number] & { file: Digest };

/** Removes an evidence file that leaked something, and records that it was removed. */
export async function withhold(options: WithholdOptions): Promise<WithholdAnswer> {
  const wanted = basename(options.digest.trim())
    .toLowerCase()
    .replace(/^sha256:/, '');
  if (!/^[0-9a-f]{8,64}$/.test(wanted)) {
    const next = 'Give at least eight characters of one, as `proofledger show ID` lists them.';
    throw new ProofError('usage', `"${options.digest}" is not the digest of an evidence file`, next);
  }
  if (!options.reason?.trim()) {
    throw new ProofError(
      'usage',
      'the reason is empty',
      'Say with --reason why the file goes, without quoting it.',
    );
  }
  const writer = await openExisting(await locateProject(options), options);
  const mentions: Mention[] = [];
  const { intact, findings } = await readLedger(writer.dir, {
    trust: 'anyone',
    keep: (_type, json) => json.includes(wanted),
    visit: (entry) => mentions.push(...mentionsIn(entry, wanted)),
  });
  if (!intact) throw damageError(writer.dir, findings);

  // A run that was killed can leave a file that no record names.
  const isStored = isDigest(wanted) && checkEvidence(writer.dir, wanted) !== 'missing';
  const digest = isStored ? wanted : onlyFile(mentions, wanted);
  const entry = await withholdEvidence(writer, digest, options.reason.trim());
  const records = mentions.map(({ index, label, checked }) => ({ index, label, checked }));
  return { ok: true, digest, index: entry?.index ?? null, records };
}

function mentionsIn(entry: Entry, wanted: string): Mention[] {
  const { output = [], checks = [] } = predicateOf(entry, 'result')?.observed_evidence ?? {};
  // Long output is cut before it is stored, so the digest of all of it is not that of its file.
  const isWantedOutput = (label: string): boolean =>
    output.some(({ name, sha256 }) => name === label && sha256.startsWith(wanted));
  return evidenceOf(entry)
    .filter(([label, file]) => file.startsWith(wanted) || isWantedOutput(label))
    .map(([label, file]) => ({
      index: entry.index,
      label,
      checked: checks.some(({ what }) => what === label),
      file,
    }));
}

function onlyFile(mentions: readonly Mention[], wanted: string): Digest {
  const files = [...new Set(mentions.map(({ file }) => file))];
  if (files.length > 1) {
    const message = `${wanted} fits several evidence files: ${listSome(files.map(shortDigest))}`;
    throw new ProofError('evidence-ambiguous', message, 'Give the digest of one of them.');
  }
  if (files[0]) return files[0];
  const next = "`proofledger show ID` lists a record's evidence files. A record itself cannot be removed.";
  throw new ProofError('evidence-unknown', `no record names an evidence file ${wanted}`, next);
}

import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { sha256 } from '../../core/digest.js';
import type { Digest, PreviousChoice, ReleaseStatement } from '../../core/generated/types.js';
import type { KeylessServices } from '../../core/options.js';
import { VERSION } from '../../core/product.js';
import type { Subject } from '../../core/subject.js';
import type { GateInput } from '../../gate/input.js';
import { CURRENT_RULES } from '../../gate/rules.js';
import { evidenceOf } from '../../ledger/entry.js';
import { evidenceFileName, listRecords, recordFileName } from '../../ledger/layout.js';
import { damageError, type Reading } from '../../ledger/read.js';
import { auditLedger } from '../../ledger/records/audit-ledger.js';
import type { ReleaseRecords } from '../../ledger/records/read.js';
import { renderBadge } from '../report/badge.js';
import { renderHtml } from '../report/html/page.js';
import { renderMarkdown } from '../report/markdown.js';
import type { ReportView } from '../report/view.js';
import { describeOmitted } from '../report/wording.js';
import type { Signer } from '../../ledger/signing/signer.js';
import { signBundle } from './bundle.js';
import { companionFileName, NAMES, previousFileName } from './layout.js';
import { statementOf, withKeylessBundle } from './statement.js';

/** An assessed release, and who signs for it. */
export interface ExportContent {
  subject: Subject;
  companions: readonly Subject[];
  previous: PreviousChoice;
  /** The releases that it was compared with. */
  compared: readonly Subject[];
  /** proofledger's own files, which a checkout of the subject has besides. */
  leftOut: string[];
  /** What the gate decided on. */
  input: GateInput;
  ledger: string;
  records: ReleaseRecords;
  /** The ledger's keys that the exporter trusts. */
  pinned: string[];
  view: ReportView;
  signer: Signer;
  /** Sign keylessly as well. */
  keyless?: KeylessServices;
}

/** Writes an export into an empty folder. */
export async function writeExport(dir: string, content: ExportContent): Promise<void> {
  const { subject, companions, records, view, signer } = content;
  await copyLedger(content.ledger, join(dir, NAMES.ledger), records.reading);

  const files: Record<string, Digest> = {};
  const archives = new Map(
    companions.map((companion) => [companionFileName(companion.release.digest), companion]),
  );
  for (const each of content.compared) archives.set(previousFileName(each.release.digest), each);
  for (const [name, { archive, archiveSha256 }] of archives.set(NAMES.subject, subject)) {
    await copyTo(join(dir, name), archive);
    files[name] = archiveSha256;
  }
  const texts = {
    [NAMES.markdown]: renderMarkdown(view),
    [NAMES.html]: renderHtml(view),
    [NAMES.badge]: renderBadge(view),
    [NAMES.key]: signer.key.pem,
    [NAMES.checkpoint]: records.reading.checkpoint ?? '',
    // For those who commit it: git must not change its line endings, and npm must not ship it.
    [NAMES.gitAttributes]: '* -text\n',
    [NAMES.npmIgnore]: '*\n',
  };
  for (const [name, text] of Object.entries(texts)) {
    await writeFile(join(dir, name), text);
    files[name] = sha256(text);
  }

  let statement = statementFor(content, files);
  if (content.keyless) {
    const { signKeylessly } = await import('./keyless-sign.js');
    const bundle = await signKeylessly(statement, content.keyless);
    await writeFile(join(dir, NAMES.keylessBundle), bundle);
    statement = withKeylessBundle(statement, sha256(bundle));
  }
  await writeFile(join(dir, NAMES.bundle), signBundle(statement, signer));
}

function statementFor(content: ExportContent, files: Record<string, Digest>): ReleaseStatement {
  const { subject, companions, input, leftOut, records, pinned, view, signer } = content;
  const basis = {
    version: VERSION,
    rules: CURRENT_RULES.version,
    evaluated_at: view.evaluatedAt,
    release: subject.release,
    left_out: leftOut,
    with: companions.map((companion) => companion.release),
    previous: content.previous,
    policy: view.policy,
    claims: [...input.claims],
    ...(Object.keys(input.staleBuilds ?? {}).length > 0 && { stale_builds: input.staleBuilds }),
    ...(input.noCasesIn !== undefined && { no_cases_in: input.noCasesIn }),
    ...(describeOmitted(view.omitted) && { omitted: view.omitted }),
    pinned,
    key: { id: signer.key.id, pem: signer.key.pem },
    checkpoint: records.reading.checkpoint ?? '',
    files,
  };
  return statementOf(basis, view.assessment);
}

/** Copies the ledger as it was assessed, though others may be appending. Evidence that no record names stays behind. */
async function copyLedger(from: string, to: string, { size, head }: Reading): Promise<void> {
  const evidence = new Set<Digest>();
  const { audit } = await auditLedger(from, {
    trust: 'anyone',
    memory: false,
    visit(entry) {
      if (entry.index < size) for (const [, digest] of evidenceOf(entry)) evidence.add(digest);
    },
  });
  if (!audit.intact) throw damageError(from, audit.findings);
  const names = [
    ...listRecords(from)
      .numbers.filter((first) => first < size)
      .map(recordFileName),
    ...[...evidence].filter((digest) => !head.withheld[digest]).map(evidenceFileName),
  ];
  for (const name of names) await copyTo(join(to, name), join(from, name));
}

async function copyTo(path: string, original: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await copyFile(original, path);
}

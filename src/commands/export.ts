import { basename } from 'node:path';
import type { ExportAnswer } from '../publish/answers/export.js';
import { loadCases } from '../plan/config/cases.js';
import { ownFilesOf } from '../plan/config/own-files.js';
import { locateProject } from '../ecosystems/project.js';
import { ProofError } from '../core/errors.js';
import { isWithin } from '../core/folders.js';
import type { KeylessServices, ReleaseOptions, SignOptions, TrustOptions } from '../core/options.js';
import { isPublicSource } from '../core/subject.js';
import { type Target, targetOf, writeTarget } from '../publish/export/target.js';
import { writeExport } from '../publish/export/write.js';
import { memberOf } from '../ledger/head.js';
import { damageError, missingError } from '../ledger/read.js';
import { commandLine } from '../core/process/shell.js';
import { headlineOf } from '../publish/report/headline.js';
import { loadSigner, type Signer } from '../ledger/signing/signer.js';
import { markOf } from '../subject/archive-mark.js';
import { readManifest } from '../ecosystems/npm/read/manifest.js';
import { leaveOut } from '../subject/own-files.js';
import { type AssessedRelease, withAssessedRelease } from './shared/assess-release.js';
import { refuseSecretsInArchives } from './shared/archive-secrets.js';
import { refuseSecretsInLedger } from './shared/case-secrets.js';
import { trustFor } from './shared/ledger-access.js';
import { reportViewOf } from './shared/report-view.js';
import { archivesCompared } from './shared/previous-archives.js';

export interface ExportOptions extends ReleaseOptions, TrustOptions, SignOptions, KeylessServices {
  /** The folder or .tgz to write. */
  out: string;
  /** Also sign as the CI job's identity, which a public log then shows. */
  sigstore?: boolean;
}

/** Writes the evidence to publish. It runs no case, and resolves whether or not the release passes its gate. */
export async function exportRelease(options: ExportOptions): Promise<ExportAnswer> {
  const project = await locateProject(options);
  const { ledger } = project;
  const target = targetOf(options.out, project.cwd, ledger);
  const keyless = keylessOf(options);
  return withAssessedRelease(options, async (assessed) => {
    const { subject, companions, records, assessment } = assessed;
    const { intact, findings, checkpoint, size, head } = records.reading;
    if (!intact) throw damageError(ledger, findings);
    if (checkpoint === null) throw missingError(ledger);

    await refuseSecretsInArchives(assessed);
    await refuseSecretsInLedger(assessed, records.reading);

    const signer = await signerFor(assessed, options);
    // Name only the trusted keys that vouch for this ledger. A merged record is trusted through the key that merged it.
    const { keys } = await trustFor(project, options);
    const pinned = keys.filter((id) => memberOf(head, id)?.vouchers.length);
    const verify = auditCommand(assessed, target, pinned, signer);
    const view = await reportViewOf(assessed, verify);
    const compared = await archivesCompared(assessed, {
      ...options,
      scratch: assessed.scratch,
      scripts: false,
    });
    const content = {
      previous: assessed.previous,
      compared: compared.archives,
      subject,
      companions,
      leftOut: await leftOutOf(assessed),
      input: assessed.input,
      ledger,
      records,
      pinned,
      view,
      signer,
      keyless,
    };
    await writeTarget(target, (dir) => writeExport(dir, content), options.signal);

    const { title, summary } = headlineOf(view);
    return {
      supported: assessment.ok,
      title,
      summary,
      subject: subject.release,
      claims: assessment.claims,
      out: target.path,
      signer: signer.key.id,
      keyless: keyless !== undefined,
      size,
      checkpoint,
      verify,
      warnings: [...warningsOf(assessed, target, signer), ...compared.warnings],
    };
  });
}

function keylessOf({ sigstore, fulcioUrl, rekorUrl }: ExportOptions): KeylessServices | undefined {
  const named = [fulcioUrl, rekorUrl].filter((url) => url !== undefined);
  if (named.length === 0) return sigstore ? {} : undefined;
  // With one address left at its default, a private identity would end up in a public log.
  if (sigstore && named.filter((url) => /^https?:\/\//.test(url) && URL.canParse(url)).length === 2)
    return { fulcioUrl, rekorUrl };
  const next = 'For an instance of your own: --sigstore --fulcio-url https://... --rekor-url https://...';
  throw new ProofError(
    'usage',
    '--fulcio-url and --rekor-url go together, as http(s) addresses, and with --sigstore',
    next,
  );
}

async function signerFor({ project, records }: AssessedRelease, { as }: SignOptions): Promise<Signer> {
  const signer = await loadSigner(as);
  if (memberOf(records.reading.head, signer.key.id)?.status !== 'retired') return signer;
  const message = `your key ${signer.key.id} is retired in ${project.ledger}, so no audit would accept its export`;
  throw new ProofError('key-not-admitted', message, 'Sign with another key: --as NAME.');
}

/** An archive from `pack --out` does not list the files that were left out of it, so the project is asked. */
async function leftOutOf({ subject, project, records }: AssessedRelease): Promise<string[]> {
  if (markOf(subject.archive) !== 'tree') return [];
  const recorded = records.plans
    .filter(({ trusted, predicate }) => trusted && predicate.subject.digest === subject.release.digest)
    .flatMap(({ predicate }) => predicate.left_out);
  const own = subject.projectDir ? subject.leftOut : ownFilesOf(project, await loadCases(project));
  const names = [...new Set([...recorded, ...own])];
  const shipped = new Set(leaveOut([...subject.files.keys()], names).leftOut);
  return names.filter((name) => !shipped.has(name)).sort();
}

/** The command with which a reader audits the export. It names no path of this machine. */
function auditCommand(
  { subject, records }: AssessedRelease,
  target: Target,
  pinned: readonly string[],
  { key }: Signer,
): string {
  const member = memberOf(records.reading.head, key.id);
  const isVouchedFor = member?.status === 'admitted' && member.vouchers.some((id) => pinned.includes(id));
  const keys = new Set(isVouchedFor ? pinned : [...pinned, key.id]);
  const { source } = subject.release;
  return commandLine([
    'proofledger',
    'audit',
    basename(target.path).replace(/^-/, './-'),
    ...[...keys].flatMap((id) => ['--trust', id]),
    ...(isPublicSource(source) ? ['--subject', source] : []),
  ]);
}

function warningsOf(
  { subject, records }: AssessedRelease,
  { path, isArchive }: Target,
  { key }: Signer,
): string[] {
  const { head, findings } = records.reading;
  const { projectDir, isNpmPackage } = subject;
  const wouldShip =
    isArchive &&
    isNpmPackage &&
    projectDir !== undefined &&
    isWithin(projectDir, path) &&
    !readManifest(subject)?.['files'];
  return [
    ...findings.map(({ message }) => `No result counts, since ${message}.`),
    ...(memberOf(head, key.id)?.status === 'admitted'
      ? []
      : [`Your key ${key.id} is not admitted to this ledger, so an auditor has to trust it as well.`]),
    ...(wouldShip
      ? [
          `Unless it is ignored, npm will pack ${basename(path)} with the package, which makes this evidence stale. Keep it outside the package's folder.`,
        ]
      : []),
  ];
}

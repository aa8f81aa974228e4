import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import type { ExportAuditAnswer } from '../../publish/answers/export.js';
import { ECOSYSTEMS } from '../../ecosystems/table.js';
import { locateProject, type Project } from '../../ecosystems/project.js';
import { ProofError } from '../../core/errors.js';
import { isWithin } from '../../core/folders.js';
import { listOf } from '../../core/option-checks.js';
import type { ExportQuestions, TrustOptions } from '../../core/options.js';
import type { Subject } from '../../core/subject.js';
import type { Trust } from '../../core/trust.js';
import { auditExport, type ExportAuditOptions } from '../../publish/export/audit.js';
import type { Held } from '../../publish/export/held-subject.js';
import { notAnExport, type OpenSource } from '../../publish/export/source.js';
import type { Checkpoint } from '../../ledger/signing/note.js';
import { trustFor } from './ledger-access.js';

interface Options extends ExportQuestions, TrustOptions {
  config?: string;
  since?: Checkpoint;
  scratch: string;
}

/** Audits the export that a published package names, against the bytes that the registry serves. */
export async function auditByName(
  project: Project,
  spec: string,
  options: Options,
): Promise<ExportAuditAnswer> {
  if (options.subject !== undefined) {
    const next = 'Leave out --subject, or name the export itself as SOURCE.';
    throw new ProofError('usage', `${spec} is itself the release that its proof is checked against`, next);
  }
  const { keyChanges, openNamedProof } = await import('./named-proof.js');
  const opening = { cwd: project.cwd, scratch: options.scratch, signal: options.signal };
  const { source, held } = await openNamedProof(spec, opening);
  if (!source.isExport) throw notAnExport(source);
  const answer = await auditExportIn(project, source, options, held);
  return { ...answer, warnings: await keyChanges(held.subject, opening) };
}

export async function auditExportIn(
  project: Project,
  source: OpenSource,
  options: Options,
  held?: Held,
): Promise<ExportAuditAnswer> {
  const { subject: spec, since, scratch, signal } = options;
  return auditExport(source, {
    since,
    scratch,
    signal,
    trust: await outsideTrust(project, source.dir, options),
    keyless: await keylessCheck(source.dir, project.cwd, options),
    loadHeld:
      spec === undefined
        ? held && (() => Promise.resolve(held))
        : async (asTree) => ({
            subject: await loadHeld(spec, asTree, project.cwd, options),
            shownAs: spec,
            isPublished: spec.startsWith('npm:'),
          }),
  });
}

/** A config inside the export is never trusted. A key file inside it is, if the user names it, and the answer says so. */
async function outsideTrust(project: Project, dir: string, options: Options): Promise<Trust> {
  const cameWithIt = (path: string): boolean =>
    existsSync(path) && isWithin(realpathSync(dir), realpathSync(path));
  const isPlanted = options.config === undefined && cameWithIt(project.configDir);
  const trust = await trustFor(isPlanted ? { ...project, trust: [] } : project, options);
  const isCircular = listOf(options.trust)?.some((pin) => cameWithIt(resolve(project.cwd, pin)));
  return isCircular
    ? { ...trust, source: "--trust, naming the export's own key, which anyone could have put there" }
    : trust;
}

/** Loads `--subject`. It may be a stranger's folder, so no build runs and its config cannot leave files out. */
async function loadHeld(
  spec: string,
  asTree: boolean,
  cwd: string,
  { scratch, signal }: Options,
): Promise<Subject> {
  const [{ loadSubject }, { packOf }] = await Promise.all([
    import('../../subject/load.js'),
    import('./load-subject.js'),
  ]);
  const pack = asTree ? 'tree' : packOf(await locateProject({ cwd, subject: spec }));
  return loadSubject(spec, {
    ecosystems: ECOSYSTEMS,
    cwd,
    pack,
    ownFiles: [],
    scratch,
    signal,
    scripts: false,
  });
}

async function keylessCheck(
  dir: string,
  cwd: string,
  { identity, issuer, trustedRoot, trust }: Options,
): Promise<ExportAuditOptions['keyless']> {
  if ((identity ?? issuer ?? trustedRoot) === undefined) return undefined;
  if (!identity || !issuer) {
    const next =
      'For GitHub Actions: --identity https://github.com/OWNER/REPO/.github/workflows/FILE@REF --issuer https://token.actions.githubusercontent.com';
    throw new ProofError('usage', 'trust from Sigstore needs both --identity and --issuer', next);
  }
  if (trust?.length)
    throw new ProofError(
      'usage',
      '--identity and --trust are two sources of trust',
      'Give one of them. To demand both, audit twice.',
    );
  const { checkIdentity, readTrustedRoot } = await import('../../publish/export/keyless-verify.js');
  const root = await readTrustedRoot(trustedRoot, cwd);
  return { identity, check: (statement) => checkIdentity(dir, statement, { identity, issuer }, root) };
}

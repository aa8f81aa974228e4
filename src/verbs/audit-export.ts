import { realpathSync } from 'node:fs';
import { locateProject, type Project } from '../config/project.js';
import { ProofError } from '../core/errors.js';
import { isWithin } from '../core/folders.js';
import type { Subject } from '../core/subject.js';
import { auditExport, type ExportAuditOptions } from '../export/audit.js';
import type { OpenSource } from '../export/source.js';
import type { ExportAuditAnswer } from '../report/export-answers.js';
import type { Checkpoint } from '../signing/note.js';
import { trustFor, type TrustOptions } from './ledger-access.js';

/** What only an export can be asked. */
export interface ExportQuestions {
  /** The release that you mean, to compare with the one that was proved: a folder, a .tgz, `npm:NAME@VERSION` or `git+URL#REF`. */
  subject?: string;
  /** The Sigstore identity that must have signed, compared exactly. Trust then comes from it alone. */
  identity?: string;
  /** That identity's OIDC issuer. */
  issuer?: string;
  /** A Sigstore trusted_root.json. Default: the public instance's, as shipped. */
  trustedRoot?: string;
  signal?: AbortSignal;
}

interface Options extends ExportQuestions, TrustOptions {
  config?: string;
  since?: Checkpoint;
  scratch: string;
}

export async function auditExportIn(
  project: Project,
  source: OpenSource,
  options: Options,
): Promise<ExportAuditAnswer> {
  const { subject, since, scratch, signal } = options;
  // Someone who stands in an export's folder must not be handed trust by a config that came with it.
  const isPlanted =
    project.configFile !== undefined &&
    options.config === undefined &&
    isWithin(realpathSync(source.dir), realpathSync(project.configDir));
  return auditExport(source, {
    since,
    scratch,
    signal,
    trust: await trustFor(isPlanted ? { ...project, trust: [] } : project, options),
    keyless: await keylessCheck(source.dir, project.cwd, options),
    held:
      subject === undefined
        ? undefined
        : {
            shownAs: subject,
            isPublished: subject.startsWith('npm:'),
            load: (leftOut) => loadHeld(project.cwd, leftOut, options),
          },
  });
}

/** A folder is packed as its own config says, with scripts off. */
async function loadHeld(
  cwd: string,
  leftOut: readonly string[],
  { subject, config, scratch, signal }: Options,
): Promise<Subject> {
  const [{ loadCases }, { loadProjectSubject }] = await Promise.all([
    import('../config/cases.js'),
    import('./load-subject.js'),
  ]);
  const project = await locateProject({ cwd, config, subject });
  return loadProjectSubject(project, await loadCases(project), {
    subject,
    leftOut,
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
  const { checkIdentity, readTrustedRoot } = await import('../export/keyless-verify.js');
  const root = await readTrustedRoot(trustedRoot, cwd);
  return { identity, check: (statement) => checkIdentity(dir, statement, { identity, issuer }, root) };
}

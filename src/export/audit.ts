import type { Assessment } from '../core/assessment.js';
import type { ExportBasis, ReleaseStatement } from '../core/generated/types.js';
import type { Subject } from '../core/subject.js';
import type { LedgerFinding } from '../ledger/entry.js';
import type { LedgerAudit } from '../records/audit-ledger.js';
import { describeChanges, fileListOf } from '../records/file-list.js';
import type { ExportAuditAnswer, ExportSummary } from '../report/export-answers.js';
import type { Trust } from '../signing/trust.js';
import {
  type CheckedExport,
  checkExport,
  type CheckOptions,
  describeRelease,
  judgeExport,
  type SoundExport,
} from './check.js';
import type { OpenSource } from './source.js';
import { trustFromIdentity, untrustedInExport, withPublishedTrust } from './trust.js';

export interface ExportAuditOptions extends Omit<CheckOptions, 'trust'> {
  trust: Trust;
  /** The release that the auditor means. It is loaded without the files that the proved one left out. */
  held?: { shownAs: string; isPublished: boolean; load: (leftOut: readonly string[]) => Promise<Subject> };
  /** The identity that must have signed, in place of `trust`. `check` says why it did not. */
  keyless?: { identity: string; check: (statement: ReleaseStatement) => LedgerFinding | undefined };
}

const UNREAD_LEDGER: LedgerAudit = {
  intact: false,
  trusted: false,
  size: 0,
  checkpoint: null,
  findings: [],
  sealer: null,
  keys: [],
  evidence: 0,
  withheld: [],
  releases: [],
  interrupted: [],
};

/** Answers three questions apart: is it intact, is its signer trusted, and are its claims supported? */
export async function auditExport(
  source: OpenSource,
  options: ExportAuditOptions,
): Promise<ExportAuditAnswer> {
  const checked = await checkExport(source.dir, options);
  const { sound } = checked;
  const basis = checked.statement?.predicate.proofledger;
  const held = basis && (await options.held?.load(basis.left_out));
  const { trust, trusted, distrust } = weighTrust(checked, options, held);
  const assessment = sound && (trusted ? await underTrust(source.dir, sound, trust) : sound.assessment);
  const mismatch =
    sound && held && options.held ? compareSubjects(sound.subject, held, options.held.shownAs) : [];
  const supported = assessment?.ok === true && mismatch.length === 0;

  const answers = { intact: sound !== undefined, trusted, supported };
  const { intact: _intact, trusted: _trusted, ...ledger } = checked.ledger?.audit ?? UNREAD_LEDGER;
  return {
    ok: answers.intact && trusted && supported,
    ...answers,
    subject: basis?.release ?? null,
    claims: assessment?.claims ?? [],
    ...ledger,
    findings: [...checked.findings, ...mismatch, ...distrust],
    ledger: source.shownAs,
    trust,
    since: options.since?.size ?? null,
    export: sound && assessment ? summaryOf(sound.basis, assessment, held && mismatch.length === 0) : null,
  };
}

function weighTrust(
  { statement, ledger }: CheckedExport,
  { trust: pins, keyless, held }: ExportAuditOptions,
  subject: Subject | undefined,
): { trust: Trust; trusted: boolean; distrust: LedgerFinding[] } {
  let trust = held?.isPublished && subject ? withPublishedTrust(pins, subject) : pins;
  if (!statement || !ledger) return { trust, trusted: false, distrust: [] };
  const basis = statement.predicate.proofledger;
  if (keyless) {
    const objection = keyless.check(statement);
    if (objection)
      return { trust: { keys: [], source: '--identity' }, trusted: false, distrust: [objection] };
    trust = trustFromIdentity(basis, keyless.identity);
  }
  const distrust = untrustedInExport(basis, ledger.reading.head, trust);
  return { trust, trusted: distrust.length === 0, distrust };
}

/** The exporter's choice of keys may have set a failure aside, or counted a pass that the auditor would not. */
async function underTrust(
  dir: string,
  { basis, assessment }: SoundExport,
  trust: Trust,
): Promise<Assessment> {
  const isSameTrust = trust.keys.toSorted().join() === basis.pinned.toSorted().join();
  return isSameTrust || !assessment.ok ? assessment : (await judgeExport(dir, basis, trust)).assessment;
}

function compareSubjects(proved: Subject, held: Subject, shownAs: string): LedgerFinding[] {
  if (held.release.digest === proved.release.digest) return [];
  const changes = describeChanges(fileListOf(proved.files), fileListOf(held.files));
  const message = `${shownAs} is ${describeRelease(held.release)}, and what was proved is ${describeRelease(proved.release)}: ${changes}`;
  return [{ code: 'subject-mismatch', message, next: 'This export says nothing about those bytes.' }];
}

function summaryOf(basis: ExportBasis, assessment: Assessment, matches: boolean | undefined): ExportSummary {
  const { layers, unmet, waivers, history } = assessment;
  const { evaluated_at, key, policy, left_out } = basis;
  return {
    evaluated_at,
    signer: key.id,
    policy,
    layers,
    unmet,
    waivers,
    history,
    with: basis.with,
    left_out,
    subject_matches: matches ?? null,
  };
}

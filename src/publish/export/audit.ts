import type { ExportAuditAnswer } from '../answers/export.js';
import type { ReleaseStatement } from '../../core/generated/types.js';
import type { Trust } from '../../core/trust.js';
import { RULES } from '../../gate/rules.js';
import type { LedgerFinding } from '../../ledger/entry.js';
import type { LedgerAudit } from '../../ledger/records/audit-summary.js';
import { markOf } from '../../subject/archive-mark.js';
import {
  type Assessed,
  type CheckedExport,
  checkExport,
  type CheckOptions,
  assessExport,
  type SoundExport,
} from './check.js';
import { compareHeld, type Held } from './held-subject.js';
import type { OpenSource } from './source.js';
import { summaryOf } from './summary.js';
import { trustFromIdentity, untrustedInExport, withPublishedTrust } from './trust.js';

export interface ExportAuditOptions extends Omit<CheckOptions, 'trust'> {
  trust: Trust;
  /** Loads the release that the auditor means. A checkout is to be packed as the proved one was. */
  loadHeld?: (asTree: boolean) => Promise<Held>;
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

/** Answers three separate questions: is it intact, is its signer trusted, and are its claims supported? */
export async function auditExport(
  source: OpenSource,
  options: ExportAuditOptions,
): Promise<ExportAuditAnswer> {
  const checked = await checkExport(source.dir, options);
  const { sound } = checked;
  const basis = checked.statement?.predicate.proofledger;
  const held = await options.loadHeld?.(sound !== undefined && markOf(sound.subject.archive) === 'tree');
  const { trust, trusted, distrust } = weighTrust(checked, options, held);
  const assessed = sound && trusted ? await underTrust(source.dir, sound, trust) : sound;
  const assessment = assessed?.assessment;
  const comparison = sound && held && (await compareHeld(source.dir, sound, held));
  const mismatch = comparison?.mismatch ? [comparison.mismatch] : [];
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
    export: sound && assessed ? summaryOf(sound, assessed, options.knownRules ?? RULES, comparison) : null,
  };
}

function weighTrust(
  { statement, ledger }: CheckedExport,
  { trust: pins, keyless }: ExportAuditOptions,
  held: Held | undefined,
): { trust: Trust; trusted: boolean; distrust: LedgerFinding[] } {
  let trust = held?.isPublished ? withPublishedTrust(pins, held.subject) : pins;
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
async function underTrust(dir: string, sound: SoundExport, trust: Trust): Promise<Assessed> {
  const isSameTrust = trust.keys.toSorted().join() === sound.basis.pinned.toSorted().join();
  return isSameTrust || !sound.assessment.ok ? sound : assessExport(dir, sound, trust);
}

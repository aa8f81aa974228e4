import { digestOfJson } from '../../core/digest.js';
import type { AcceptanceEvent, Assertion, EvidenceFiles, Verdict } from '../../core/generated/types.js';
import { cutMiddle } from '../../core/text.js';
import type { Draft } from '../../ledger/entry.js';
import type { Writer } from '../../ledger/writer.js';
import { maskKnownSecrets } from '../../core/redact/patterns.js';
import type { Decision } from './rules/decision.js';

const INLINE_CHARACTERS = 2000;

/** The record for a decision. Evidence that is too long for it is stored first. */
export async function draftOf(decision: Decision, writer: Writer): Promise<Draft> {
  const { goal } = decision;
  const date = new Date().toISOString();
  const subject = [{ name: `goal/${goal}`, digest: { sha256: digestOfJson({ goal }) } }];

  if ('change' in decision) {
    const { change } = decision;
    const event: AcceptanceEvent = { date, goal, change };
    if ('assertion' in change) {
      const { assertion, evidence } = await storeEvidence(change.assertion, writer);
      Object.assign(event, { change: { ...change, assertion }, evidence });
    }
    return { type: 'acceptance', subject, predicate: event };
  }

  const { criterion, release } = decision;
  const { assertion, evidence } = await storeEvidence(decision.verdict, writer);
  const verdict: Verdict = {
    date,
    release_or_commit: release,
    case: { id: `goal/${criterion.id}`, digest: digestOfJson(criterion) },
    passed: assertion.status === 'passed',
    reason: assertion.note || (!assertion.run && assertion.evidence) || assertion.status,
    acceptance: { goal, criterion: criterion.id, assertion },
    evidence,
  };
  return { type: 'verdict', subject, predicate: verdict };
}

async function storeEvidence(
  given: Assertion,
  writer: Writer,
): Promise<{ assertion: Assertion; evidence?: EvidenceFiles }> {
  if (given.evidence === undefined) return { assertion: given };
  const text = maskKnownSecrets(given.evidence);
  const note = given.note && cutMiddle(maskKnownSecrets(given.note), INLINE_CHARACTERS);
  const assertion = { ...given, evidence: cutMiddle(text, INLINE_CHARACTERS), note };
  return assertion.evidence === text
    ? { assertion }
    : { assertion, evidence: { text: await writer.store(text) } };
}

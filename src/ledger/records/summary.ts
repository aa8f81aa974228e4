import { shortDigest } from '../../core/digest.js';
import { releaseLabel } from '../../core/subject.js';
import { count } from '../../core/text.js';
import type { Entry } from '../entry.js';
import { parseCheckpoint } from '../signing/note.js';
import { goalSummaryOf } from './goal-summary.js';
import { predicateOf } from './known-types.js';

/** A record in a few words. A type that is not known here is summed up by its subject. */
export function summaryOf(entry: Entry): string {
  const result = predicateOf(entry, 'result');
  if (result) {
    const { case_id_or_command, host_and_version, release_or_commit, reason, trial, arm } = result;
    const notes = [reason, arm, trial > 1 && `trial ${trial}`].filter(Boolean).join(', ');
    const claim = `${case_id_or_command.id} on ${host_and_version.name}, ${releaseLabel(release_or_commit)}`;
    return `${result.result} ${claim}${notes && ` (${notes})`}`;
  }
  const plan = predicateOf(entry, 'plan');
  if (plan) {
    const shard = plan.shard ? `, shard ${plan.shard}` : '';
    return `${releaseLabel(plan.subject)} ${shortDigest(plan.subject.digest)}, ${count(plan.results, 'result')}${shard}`;
  }
  const verdict = predicateOf(entry, 'verdict');
  if (verdict) return `${verdict.passed ? 'pass' : 'fail'} ${verdict.case.id}: ${verdict.reason}`;
  return goalSummaryOf(entry) ?? ownSummaryOf(entry) ?? entry.subject.map(({ name }) => name).join(', ');
}

function ownSummaryOf(entry: Entry): string | undefined {
  const genesis = predicateOf(entry, 'genesis');
  if (genesis) return `${genesis.origin}, owned by ${genesis.key.id}`;
  const key = predicateOf(entry, 'key');
  if (key) return `${key.action}s ${key.key.id} as ${key.role}`;
  const merge = predicateOf(entry, 'merge');
  if (merge) return `${count(merge.records, 'record')} from ${parseCheckpoint(merge.checkpoint)?.origin}`;
  const withhold = predicateOf(entry, 'withhold');
  return withhold && `${shortDigest(withhold.digest)}: ${withhold.reason}`;
}

import { shortDigest } from '../../core/digest.js';
import type { GoalChange } from '../../core/generated/types.js';
import { releaseLabel } from '../../core/subject.js';
import { count } from '../../core/text.js';
import type { Entry } from '../entry.js';
import { parseCheckpoint } from '../signing/note.js';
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
  const seen = predicateOf(entry, 'read-back');
  if (seen) return `${releaseLabel(seen.release_or_commit)} in the registry: ${seen.outcome}`;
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

function goalSummaryOf(entry: Entry): string | undefined {
  const event = predicateOf(entry, 'acceptance');
  return event ? `goal ${event.goal.slice(0, 8)}: ${describe(event.change)}` : judgeSummaryOf(entry);
}

function judgeSummaryOf(entry: Entry): string | undefined {
  const blessing = predicateOf(entry, 'blessing');
  if (blessing)
    return `${shortDigest(blessing.state.tree.digest)}, by goal ${blessing.by}: ${blessing.contract.goal}`;
  const judgement = predicateOf(entry, 'judgement');
  return (
    judgement && `${judgement.verdict} ${shortDigest(judgement.state.tree.digest)}, score ${judgement.score}`
  );
}

function describe(change: GoalChange): string {
  switch (change.kind) {
    case 'started':
      return `started ${change.title}`.trim();
    case 'switched':
      return 'active again';
    case 'abandoned':
      return `abandoned by a ${change.by}`;
    case 'abandonment-accepted':
      return `its abandonment was accepted${change.reason ? `: ${change.reason}` : ''}`;
    case 'abandonment-reported':
      return 'the stop hook told the user of its abandonment';
    case 'locked':
      return 'locked';
    case 'criterion-added':
      return `criterion ${change.criterion.id} added${change.reason ? ` later: ${change.reason}` : ''}`;
    case 'task-added':
      return `task ${change.task.id} added`;
    case 'task-claimed':
      return `task ${change.task} claimed`;
    case 'task-updated':
      return `task ${change.task} ${change.status}`;
    case 'validated':
    case 'rechecked':
      return `criterion ${change.criterion} ${change.kind}: ${change.assertion.status}`;
    case 'steered':
      return 'the stop hook sent an agent back';
  }
}

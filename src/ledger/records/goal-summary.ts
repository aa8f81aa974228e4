import { shortDigest } from '../../core/digest.js';
import type { GoalChange } from '../../core/generated/types.js';
import type { Entry } from '../entry.js';
import { predicateOf } from './known-types.js';

/** An event of a goal in a few words. */
export function goalSummaryOf(entry: Entry): string | undefined {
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

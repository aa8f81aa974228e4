import type { PublishAnswer, PublishStatus } from '../../answers/publish.js';
import { plainLine } from '../plain-text.js';
import { describeReadBack } from '../read-back.js';
import { renderGate } from './gate.js';
import { renderRelease } from './release.js';
import { renderWarnings } from './sections.js';
import type { Style } from './style.js';
import { wrapped } from './wrap.js';

const WORDING: Record<PublishStatus, [title: string, next: string]> = {
  published: ['Published', 'Next: `proofledger export --out proof.tgz`, which then shows this read-back.'],
  'already-published': ['Already published', 'Nothing was sent.'],
  unbumped: ['Skipped', 'Its version was not raised, and no new version needs its changes.'],
  ready: ['Ready to publish', 'The gate is open. This was a dry run, so nothing was sent.'],
  'gate-closed': ['Not published', 'Nothing was sent, since the gate is closed.'],
  'version-taken': ['Not published', 'This version is taken. Raise it, run again, and then publish.'],
  'sibling-unpublished': [
    'Not published',
    'Its users could not get a package that it needs. Publish that one first.',
  ],
  'not-sent': ['Not published', 'It was not sent, since another package stopped the release.'],
  'served-otherwise': [
    'Published, but not as proved',
    "Users get bytes that nothing proves. Deprecate this version, and tell the registry's keepers.",
  ],
  unconfirmed: ['Not confirmed', 'Publishing again is safe: what is already there is only read back.'],
};

export function renderPublish(answer: PublishAnswer, style: Style): string[] {
  const { ok, status, subject, read_back: seen, gate, warnings } = answer;
  const [title, next] = WORDING[status];
  const isWorthTelling = seen !== null && seen.outcome !== 'absent';
  const verdict = style.bold(ok ? style.green(title) : style.red(title));
  return [
    ...(status === 'gate-closed' ? [...renderGate(gate, style), ''] : [renderRelease(subject, style)]),
    ...wrapped([`${verdict}${isWorthTelling ? `: ${plainLine(describeReadBack(seen))}` : ''}.`, next], style),
    ...renderWarnings(warnings, style),
  ];
}

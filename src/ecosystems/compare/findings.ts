// Applies the version rules to the changes between two releases.
import inc from 'semver/functions/inc.js';
import type { Break, Changes } from '../../core/changes.js';
import type { Bump, Comparison, Finding, Release } from '../../core/generated/types.js';
import { groupBy } from '../../core/group.js';
import type { Observation } from '../../core/observation.js';
import { releaseLabel } from '../../core/subject.js';
import { count, cutMiddle, firstLines } from '../../core/text.js';
import { bumpNeeded, whyBreaksAreAllowed } from './versions.js';

/** One moved folder can break hundreds of paths. Past these counts, the rest are only in the evidence. */
const MOST_FINDINGS_OF_A_KIND = 10;
const MOST_CHANGES_LISTED = 40;
const LONGEST_LINE = 300;

interface VersionStep {
  previous: Release;
  /** Absent when the version has not been bumped. */
  bumpedTo?: string;
  needs: Bump;
}

export function observeChanges(
  { breaks, added, untested }: Changes,
  releases: Pick<Comparison, 'previous' | 'earlier'>,
  bumpedTo: string | undefined,
): Observation {
  const { previous } = releases;
  const certain = breaks.filter(({ doubt }) => doubt === undefined);
  const doubtful = breaks.filter(({ doubt }) => doubt !== undefined);
  const needs = bumpNeeded(previous.version, { breaks: certain.length > 0, adds: added.length > 0 });
  const step = { previous, bumpedTo, needs };
  const lists = {
    breaks: certain.map(describe),
    doubtful: doubtful.map((each) => `${describe(each)}; ${each.doubt}`),
    added: [...new Set(added)],
  };
  return {
    command: `compare with ${releaseLabel(previous)}`,
    findings: [certain, doubtful].flatMap((list) =>
      [...groupBy(list, ({ kind }) => kind).values()].flatMap((sameKind) => findingsOf(sameKind, step)),
    ),
    untested,
    comparison: {
      ...releases,
      needs,
      breaks: shortened(lists.breaks),
      doubtful: shortened(lists.doubtful),
      added: shortened(lists.added),
    },
    ...(breaks.length + added.length > 0 && { attachments: { changes: JSON.stringify(lists, null, 2) } }),
  };
}

function describe({ what, detail }: Break): string {
  return detail === undefined ? what : `${what} (${detail})`;
}

function shortened(lines: readonly string[]): string[] {
  return firstLines(lines, MOST_CHANGES_LISTED).map((line) => cutMiddle(line, LONGEST_LINE));
}

function findingsOf(breaks: readonly Break[], step: VersionStep): Finding[] {
  const label = releaseLabel(step.previous);
  const findings = breaks.slice(0, MOST_FINDINGS_OF_A_KIND).map((each): Finding => {
    const detail = each.detail === undefined ? '.' : `: ${cutMiddle(each.detail, LONGEST_LINE)}`;
    return {
      code: `break-${each.kind}`,
      ...verdictOn(each, step),
      message: `${each.what}. This works on ${label}, and fails now${detail}\n  ${cutMiddle(each.usage, LONGEST_LINE)}`,
      ...(each.path !== undefined && { path: each.path }),
    };
  });
  const rest = breaks.slice(MOST_FINDINGS_OF_A_KIND);
  const [next] = rest;
  if (next === undefined) return findings;
  const message = `${count(rest.length, 'more break')} of this kind since ${label}, all in the evidence file "changes". One is:\n  ${cutMiddle(next.usage, LONGEST_LINE)}`;
  return [...findings, { code: `break-${next.kind}`, ...verdictOn(next, step), message }];
}

function verdictOn(
  { doubt }: Break,
  { previous, bumpedTo, needs }: VersionStep,
): Pick<Finding, 'severity' | 'fix'> {
  const warning = (fix: string): Pick<Finding, 'severity' | 'fix'> => ({ severity: 'warning', fix });
  if (doubt !== undefined)
    return warning(`It is only a warning, since ${doubt}. If users rely on it, bring it back.`);
  const next = inc(previous.version ?? '', needs);
  const bump = `a new ${needs} version${next === null ? '' : `, ${next}`}`;
  if (bumpedTo === undefined)
    return warning(`The version has not been bumped yet. This change needs ${bump}.`);
  const allowed = whyBreaksAreAllowed(previous.version, bumpedTo);
  if (allowed !== undefined) return warning(`Say so in the release notes. It is no error, since ${allowed}.`);
  return { severity: 'error', fix: `Make it work again, or release this as ${bump}.` };
}

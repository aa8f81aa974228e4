import type { Assessment, InterruptedRun, LayerStatus, Omitted, PastFailure } from '../../core/assessment.js';
import type { Finding, Layer, Policy, Waiver } from '../../core/generated/types.js';
import { count, listSome } from '../../core/text.js';
import { plainLine } from './plain-text.js';
import type { ReportView } from './view.js';

/** What a verified claim of each layer supports, and what it does not. */
export const LAYERS: Readonly<Record<Layer, { title: string; shows: string; limit: string }>> = {
  package: {
    title: 'Package',
    shows: 'The released files are structurally valid, for these validator versions.',
    limit: 'That it installs or runs.',
  },
  host: {
    title: 'Host',
    shows: 'An isolated host installed, invoked and removed it.',
    limit: 'Other hosts, or useful behaviour.',
  },
  behavior: {
    title: 'Behavior',
    shows: 'It behaved as expected on these cases, in this setup.',
    limit: 'A success rate in general.',
  },
  goal: {
    title: 'Goal',
    shows: 'The stated criteria held.',
    limit: 'Anything that the criteria leave out.',
  },
};

const WHY_PAST: Readonly<Record<PastFailure['why'], string>> = {
  'other-bytes': 'failed on other bytes with this name and version',
  'case-edited': 'failed, and the case was then edited',
  'case-removed': 'failed, and the case was then removed or left out',
  'other-setup': 'failed in another setup',
  superseded: 'failed while the registry did not serve a dependency, and a later run superseded that',
};

/** What follows a past failure's case and host. */
export function describePastFailure({ why, version }: Pick<PastFailure, 'why' | 'version'>): string {
  return version === undefined
    ? WHY_PAST[why]
    : WHY_PAST[why].replace('failed', () => `failed in version ${plainLine(version)}`);
}

export const READ_WITH_CARE =
  'A report is only a rendering. The signed records behind it are tamper-evident: they show who recorded what, ' +
  "and not that the signer's machine was honest. Get the signer's fingerprint from a source that you trust.";

/** The kinds of source whose address a record leaves out. */
const PRIVATE_SOURCES = new Map([
  ['folder', 'A local folder'],
  ['archive', 'A local archive'],
  ['registry', 'A registry, not known to be public'],
  ['git', 'A git remote, not known to be public'],
]);

export function describeSource(source: string): string {
  return PRIVATE_SOURCES.get(source) ?? source;
}

export function describeTrust({ trust }: ReportView): string {
  if (trust.advisory) return 'Not checked: an advisory gate accepts any signer';
  // "Your keys" would mislead: a report's reader is seldom the one who ran the gate.
  return `Chosen by whoever ran the gate (${trust.source.replace(/^your /, 'their ')})`;
}

export function describeEmptyLayer({ required }: LayerStatus): string {
  return required ? 'no cases, though required' : 'no cases, and not required';
}

export function describeInterruption({ recorded, planned }: InterruptedRun): string {
  return `recorded ${recorded} of ${count(planned, 'planned result')}`;
}

/** Undefined when `--host` took nothing out of the claims. */
export function describeOmitted({ hosts, cases }: Omitted): string | undefined {
  const names = plainLine(listSome([...hosts, ...cases], 8));
  return names ? `--host left out ${names}, so this says nothing about the whole release.` : undefined;
}

/** What a waiver covers: "package/secrets on npm, path test/**". */
export function describeWaiver({ case: id, host, code, path }: Waiver): string {
  return [host ? `${id} on ${host}` : id, code && `code ${code}`, path && `path ${path}`]
    .filter(Boolean)
    .join(', ');
}

export function placeOf({ path, line }: Finding): string | undefined {
  return path !== undefined && line !== undefined ? `${path}:${line}` : path;
}

export function describeFinding(finding: Finding): string {
  const place = placeOf(finding);
  return `${finding.code}${place ? ` in ${place}` : ''}: ${finding.message}`;
}

/** The policy's demands, as pairs of a label and a value. */
export function describePolicy({
  policy,
  assessment,
}: {
  policy: Policy;
  assessment: Pick<Assessment, 'layers'>;
}): [string, string][] {
  const { dimensions, os, node, isolation, max_age: maxAge, public_source: publicSource } = policy.require;
  const layers = assessment.layers.filter(({ required }) => required).map(({ layer }) => layer);
  const demands: [string, string | undefined][] = [
    ['Layers', layers.join(', ') || 'none'],
    ['Dimensions', dimensions?.join(', ')],
    ['Systems', os?.join(', ')],
    ['Node', node?.join(', ')],
    ['Isolation', isolation],
    ['Oldest pass', maxAge],
    ['Source', publicSource ? 'public' : undefined],
  ];
  return demands.filter((demand): demand is [string, string] => Boolean(demand[1]));
}

/** For a waiver that no claim needed. One about secrets may still be what lets a run store a case's test value. */
export function whyUnused({ case: id, code = '' }: Waiver): string {
  const isAboutSecrets = id === 'package/secrets' || /^(?:secret-|credential-file)/.test(code);
  return isAboutSecrets ? 'covers no failure; may mark a test value in the cases' : 'not needed';
}

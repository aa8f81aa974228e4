import type { Finding, Release } from '../../core/generated/types.js';
import { releaseLabel } from '../../core/subject.js';
import { listSome } from '../../core/text.js';

function warning(code: string, message: string, fix: string): Finding {
  return { code, severity: 'warning', message, fix };
}

export function publishedSiblingUsed(sibling: Release, changed: readonly string[]): Finding {
  const other = changed.length > 0 ? `other content (${listSome(changed)})` : 'other content';
  return warning(
    'sibling-published',
    `${releaseLabel(sibling)} is already published with ${other}. Users get that one, so it is installed in place of the local one`,
    `To release its changes too, bump the version of ${sibling.name}.`,
  );
}

/** Turns the warning above into the likely cause of a failed run, and leaves any other as it is. */
export function needsBump(finding: Finding): Finding {
  if (finding.code !== 'sibling-published') return finding;
  const [label = ''] = finding.message.split(' ');
  return warning('sibling-needs-bump', mayNeedBump(label), bumpAdvice(label));
}

export function mayNeedBump(label: string): string {
  return `the sibling ${label} needs a version bump, if the failures come from it: users get the published ${label}, and not the local one.`;
}

export function bumpAdvice(label: string): string {
  return `Give ${label} a new version, ask for that version, and run again.`;
}

export function localSiblingUsed(sibling: Release, changed: readonly string[]): Finding {
  return warning(
    'sibling-unbumped',
    `${releaseLabel(sibling)} is already published with other content (${listSome(changed)}). The local one is installed, which users do not get`,
    `Bump the version of ${sibling.name} before you release.`,
  );
}

export function siblingUnchecked(sibling: Release, why: string): Finding {
  return warning(
    'sibling-unchecked',
    `it is not known whether ${releaseLabel(sibling)} is already published with other content, since ${why}`,
    'Run again once the registry answers.',
  );
}

export function siblingOutOfRange(name: string, range: string, version: string | null): Finding {
  return warning(
    'sibling-out-of-range',
    `the packed manifest asks for ${name}@${range}, and the workspace has ${version}, so the registry supplies it`,
    "Run your package manager's install: Bun takes the versions for `workspace:` from its lockfile.",
  );
}

export function siblingPrivate(name: string): Finding {
  return warning(
    'sibling-private',
    `it depends on ${name}, which is a private member, so users get whatever the registry has by that name`,
    `Publish ${name} too, or bundle it and make it a devDependency.`,
  );
}

export function siblingsUnpacked(why: string): Finding {
  return warning(
    'sibling-unpacked',
    `the registry supplies the siblings, since ${why}`,
    'Install the workspace, or prove the folder of archives from `proofledger pack --workspaces`.',
  );
}

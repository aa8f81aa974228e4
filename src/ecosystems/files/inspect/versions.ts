import { posix } from 'node:path';
import semver from 'semver';
import { findCheckout } from '../../../core/folders.js';
import type { Finding } from '../../../core/generated/types.js';
import type { Inspector } from '../../../core/inspection.js';
import type { Subject } from '../../../core/subject.js';
import { errorIf } from '../../../core/wording.js';
import { type StatedVersion, statedVersions } from './versions/stated.js';
import { finding } from './wording.js';

/** `v1.2.3`, or with a package's name before it: `name@1.2.3`, `name-v1.2.3`, `packages/name/v1.2.3`. */
const TAG = /^(?:(.*?)(?:@|--|[-/_]))??v?(\d+\.\d+\.\d+(?:[-+][\w.+-]+)?)$/;

export const inspectVersions: Inspector = (subject) => {
  const { own, nested } = statedVersions(subject);
  const findings = [
    ...[own, ...nested].flatMap(checkAgreement),
    ...checkTags(subject, own, true),
    ...nested.flatMap((stated) => checkTags(subject, stated, false)),
  ];
  const untested = subject.tags.length === 0 ? ['A git tag: the release came with none to compare.'] : [];
  return Promise.resolve({ findings, untested });
};

function checkAgreement(stated: readonly StatedVersion[]): Finding[] {
  return stated.flatMap((one) => {
    // A plugin's manifests must agree with each other, even where they may differ from the package.
    const peers = one.mayDiffer ? stated.filter(({ mayDiffer }) => mayDiffer) : stated;
    const first = (peers[0] === one ? stated[0] : peers[0]) ?? one;
    if (isSame(one.version, first.version)) return [];
    const facts = { version: one.version, other: first.version, otherPath: first.path };
    return finding(
      'version-mismatch',
      errorIf(!one.isTooling && one.mayDiffer === first.mayDiffer),
      facts,
      one,
    );
  });
}

/** A monorepo puts many packages' tags on one commit. Only those that name this one, or no package, count. */
function checkTags(subject: Subject, stated: readonly StatedVersion[], isOwn: boolean): Finding[] {
  const [first] = stated;
  if (first === undefined) return [];
  const names = stated.flatMap(({ name }) => (name === undefined ? [] : [name, posix.basename(name)]));
  const tags = subject.tags.flatMap((tag) => {
    const [, name, version] = TAG.exec(tag) ?? [];
    return version === undefined
      ? []
      : [{ tag, version, name: name?.replace(/^(?:packages|plugins)\//, '') }];
  });
  const named = tags.filter(({ name }) => name !== undefined && names.includes(name));
  const unnamed = tags.filter(({ name }) => name === undefined || /^(?:releases?|version)$/.test(name));
  const relevant = named.length > 0 || !isOwn || isPartOfCheckout(subject) ? named : unnamed;
  if (relevant.length === 0 || relevant.some(({ version }) => isSame(version, first.version))) return [];
  const facts = { version: first.version, tags: relevant.map(({ tag }) => tag).join(', ') };
  return [finding('version-tag-mismatch', errorIf(!first.isTooling), facts, first)];
}

/** There, a tag that names no package belongs to the repository as a whole. */
function isPartOfCheckout({ projectDir }: Subject): boolean {
  return projectDir !== undefined && (findCheckout(projectDir) ?? projectDir) !== projectDir;
}

function isSame(one: string, other: string): boolean {
  return (semver.clean(one) ?? one) === (semver.clean(other) ?? other);
}

import type { Finding, PackageSettings } from '../../../core/generated/types.js';
import type { Subject } from '../../../core/subject.js';
import { failingNames, type OutsideFaults } from '../../../plan/package.js';

/**
 * Three checks read more than the subject's digest covers: the git tags, and the files that a tree leaves out.
 * The errors that they find there become part of their case's digest. So a result is out of date when such an error
 * appears or is fixed, and stays valid through any other change to those files or tags.
 */
export async function faultsOutside(
  subject: Subject,
  settings: PackageSettings = {},
): Promise<OutsideFaults> {
  const named = (findings: readonly Finding[]): string[] | undefined => failingNames(findings, settings);
  const [privacy, secrets] = await inLeftOutFiles(subject, settings);
  return { versions: named(await inTags(subject)), privacy: named(privacy), secrets: named(secrets) };
}

async function inTags(subject: Subject): Promise<Finding[]> {
  if (subject.tags.length === 0) return [];
  const { findings } = await (await import('./versions.js')).inspectVersions(subject, {});
  return findings.filter(({ code }) => code === 'version-tag-mismatch');
}

async function inLeftOutFiles(subject: Subject, settings: PackageSettings): Promise<[Finding[], Finding[]]> {
  if (subject.projectDir === undefined || subject.leftOut.length === 0) return [[], []];
  const [{ inspectPrivacy }, { inspectSecrets }] = await Promise.all([
    import('./privacy.js'),
    import('./secrets.js'),
  ]);
  const leftOut = { ...subject, files: new Map() };
  return [
    (await inspectPrivacy(leftOut, settings)).findings,
    (await inspectSecrets(leftOut, settings)).findings,
  ];
}

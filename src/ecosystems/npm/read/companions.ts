import { ProofError } from '../../../core/errors.js';
import { releaseLabel, type Subject } from '../../../core/subject.js';

/** npm keeps the last package of each name, so a namesake would be installed, and proved, in the subject's place. */
export function checkCompanions(subject: Subject, companions: readonly Subject[]): void {
  if (!subject.isNpmPackage) return;
  const names = new Set<string>();
  for (const { release, files } of companions) {
    const refuse = (why: string, next: string): never => {
      throw new ProofError('with-invalid', `${releaseLabel(release)} in \`with\` ${why}`, next);
    };
    if (!files.has('package.json')) refuse('is no npm package', 'Name a folder that has a package.json.');
    if (release.name === subject.release.name) refuse("has the subject's own name", 'Take it out of `with`.');
    if (names.has(release.name)) refuse('has the name of another there', 'Keep one of the two.');
    names.add(release.name);
  }
}

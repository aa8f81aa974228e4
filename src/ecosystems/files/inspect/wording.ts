import { findingMaker, type Wording } from '../../../core/wording.js';

const LEAVE_OUT = 'Leave it out of the release (the `files` list, .npmignore or .gitignore)';
const REVOKE = 'Remove it. If it is real, revoke it; if it is a throwaway, waive this path in proof.yaml.';

/** docs/findings/content.md has an entry for each. */
export const CONTENT_WORDING = {
  'readme-missing': () => ({
    message: 'The release has no README.',
    fix: 'Add a README.md at its root.',
  }),
  'licence-missing': () => ({
    message: 'The release has no licence file.',
    fix: 'Add a LICENSE file at its root, with the text of your licence.',
  }),
  'required-file-missing': ({ pattern, otherCase }: { pattern: string; otherCase: string | undefined }) => ({
    message: `Nothing in the release matches the required file ${pattern}.`,
    fix:
      otherCase === undefined
        ? 'Build it before packing, and check the `files` list and the ignore files.'
        : `${otherCase} differs only in letter case. Rename it, or correct required_files.`,
  }),

  'env-file': () => ({
    message: 'An environment file with settings in it ships.',
    fix: `${LEAVE_OUT}, and change any secret that it holds.`,
  }),
  'env-file-harmless': () => ({
    message: 'An environment file ships, though nothing in it looks private today.',
    fix: `${LEAVE_OUT}, or rename it to .env.example.`,
  }),
  'credential-file': ({ holds }: { holds: string }) => ({
    message: `This file holds ${holds}.`,
    fix: `${LEAVE_OUT}, and revoke what it holds.`,
  }),
  'private-pattern': ({ number, where }: { number: number; where: 'name' | 'text' }) => ({
    message: `The ${where} of this file matches pattern ${number} of private_patterns.`,
    fix: 'Remove what matches, or leave the file out of the release.',
  }),
  'home-path': () => ({
    message: "A path in someone's home folder ships.",
    fix: 'Make the path relative. In a built file, look at the settings of the bundler or of its source maps.',
  }),

  'secret-token': ({ kind }: { kind: string }) => ({
    message: `This looks like a real ${kind}.`,
    fix: REVOKE,
  }),
  'secret-private-key': () => ({
    message: 'This is a private key.',
    fix: REVOKE,
  }),
  'secret-url-password': () => ({
    message: 'This address holds what looks like a real password.',
    fix: REVOKE,
  }),
  'secret-possible': ({ kind }: { kind: string }) => ({
    message: `This ${kind} may be an example or public by design, or it may be real.`,
    fix: 'If it is real, revoke it and remove it. Write examples with an obvious placeholder, such as xxxxxxxx.',
  }),

  'link-target-missing': ({ target }: { target: string }) => ({
    message: `The link to ${target} leads to nothing in the release.`,
    fix: 'Ship the file, or link to its full address.',
  }),
  'link-target-case': ({ target, shipped }: { target: string; shipped: string }) => ({
    message: `The link to ${target} works only where letter case is ignored, since the file is ${shipped}.`,
    fix: 'Spell the link as the file is spelled.',
  }),
  'link-anchor-missing': ({ target }: { target: string }) => ({
    message: `The link to ${target} names no heading or anchor in that file.`,
    fix: 'Correct the part after the #.',
  }),
  'link-leaves-skill': ({ target }: { target: string }) => ({
    message: `The link to ${target} leaves the skill, and an installer copies only the skill's folder.`,
    fix: "Move the file into the skill's folder, or link to its full address.",
  }),

  'version-mismatch': ({ version, other, otherPath }: Record<'version' | 'other' | 'otherPath', string>) => ({
    message: `The version here is ${version}, but ${otherPath} says ${other}.`,
    fix: 'Give both the same version. A host that sees the old one tells users that there is no update.',
  }),
  'version-tag-mismatch': ({ version, tags }: { version: string; tags: string }) => ({
    message: `The version is ${version}, but this commit is tagged ${tags}.`,
    fix: 'Correct the version, or move the tag.',
  }),
} satisfies Wording;

export const finding = findingMaker(CONTENT_WORDING);

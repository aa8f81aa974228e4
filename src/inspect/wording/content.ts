import { error, findingsFrom, warning } from '../finding.js';

const LEAVE_OUT = 'Leave it out of the release (the `files` list, .npmignore or .gitignore)';
const REVOKE = 'Remove it. If it is real, revoke it; if it is a throwaway, waive this path in proof.yaml.';

/** docs/findings/content.md has an entry for each. */
export const CONTENT_WORDING = {
  'readme-missing': () => warning('the release has no README', 'Add a README.md at its root.'),
  'licence-missing': () =>
    warning(
      'the release has no licence file',
      'Add a LICENSE file at its root, with the text of your licence.',
    ),
  'required-file-missing': (pattern: string, otherCase: string | undefined) =>
    error(
      `nothing in the release matches the required file ${pattern}`,
      otherCase === undefined
        ? 'Build it before packing, and check the `files` list and the ignore files.'
        : `${otherCase} differs only in letter case. Rename it, or correct required_files.`,
    ),

  'env-file': () =>
    error(
      'an environment file with settings in it ships',
      `${LEAVE_OUT}, and change any secret that it holds.`,
    ),
  'env-file-harmless': () =>
    warning(
      'an environment file ships, though nothing in it looks private today',
      `${LEAVE_OUT}, or rename it to .env.example.`,
    ),
  'credential-file': (holds: string) =>
    error(`this file holds ${holds}`, `${LEAVE_OUT}, and revoke what it holds.`),
  'private-pattern': (number: number, where: 'name' | 'text') =>
    error(
      `the ${where} of this file matches pattern ${number} of private_patterns`,
      'Remove what matches, or leave the file out of the release.',
    ),
  'home-path': () =>
    warning(
      "a path in someone's home folder ships",
      'Make the path relative. In a built file, look at the settings of the bundler or of its source maps.',
    ),

  'secret-token': (kind: string) => error(`this looks like a real ${kind}`, REVOKE),
  'secret-private-key': () => error('this is a private key', REVOKE),
  'secret-url-password': () => error('this address holds what looks like a real password', REVOKE),
  'secret-possible': (kind: string) =>
    warning(
      `this ${kind} may be an example or public by design, or it may be real`,
      'If it is real, revoke it and remove it. Write examples with an obvious placeholder, such as xxxxxxxx.',
    ),

  'link-target-missing': (target: string) =>
    error(
      `the link to ${target} leads to nothing in the release`,
      'Ship the file, or link to its full address.',
    ),
  'link-target-case': (target: string, shipped: string) =>
    error(
      `the link to ${target} works only where letter case is ignored, since the file is ${shipped}`,
      'Spell the link as the file is spelled.',
    ),
  'link-anchor-missing': (target: string) =>
    error(`the link to ${target} names no heading or anchor in that file`, 'Correct the part after the #.'),
  'link-leaves-skill': (target: string) =>
    warning(
      `the link to ${target} leaves the skill, and an installer copies only the skill's folder`,
      "Move the file into the skill's folder, or link to its full address.",
    ),

  'version-mismatch': (version: string, other: string, otherPath: string) =>
    error(
      `the version here is ${version}, but ${otherPath} says ${other}`,
      'Give both the same version. A host that sees the old one tells users that there is no update.',
    ),
  'version-tag-mismatch': (version: string, tags: string) =>
    error(
      `the version is ${version}, but this commit is tagged ${tags}`,
      'Correct the version, or move the tag.',
    ),
};

export const found = findingsFrom(CONTENT_WORDING);

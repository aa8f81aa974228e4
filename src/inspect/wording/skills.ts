import { error, findingsFrom, warning } from '../finding.js';

const ALL_DROP = 'every host drops the skill';
const SPEC_BREAK = 'hosts that hold to the Agent Skills spec skip the skill';
const FENCE_FAULTS = {
  absent: 'there is no frontmatter',
  unclosed: 'the frontmatter has no closing --- line',
  'late-fence': 'something stands before the opening ---',
};

/** docs/findings/skills.md has an entry for each. Which hosts drop a skill was observed on the real programs. */
export const SKILL_WORDING = {
  'skill-file-name': (name: string) =>
    error(
      `the file is named ${name}, so ${ALL_DROP}`,
      'Rename it to SKILL.md, with `git mv` so that git sees it.',
    ),
  'skill-too-large': () =>
    error(
      'the file or its frontmatter is too large to read as a skill',
      'Move the detail into files that it links to.',
    ),
  'skill-encoding': () =>
    error('the file is not UTF-8, so hosts drop the skill or garble it', 'Save it as UTF-8.'),
  'skill-bom': () =>
    error(
      'the file starts with a byte order mark, so Codex drops the skill',
      'Save it as UTF-8 without a BOM.',
    ),
  'skill-frontmatter-missing': (fault: keyof typeof FENCE_FAULTS) =>
    error(
      `${FENCE_FAULTS[fault]}, so ${ALL_DROP}`,
      'Start the file with a --- line, then `name` and `description`, then another --- line.',
    ),
  'skill-fence-padded': () =>
    error('a space follows the opening ---, so the skills installer drops the skill', 'Remove the space.'),
  'skill-yaml-colon': () =>
    error(
      'a value holds ": " and has no quotes, so the skills installer drops the skill',
      'Put the value in double quotes.',
    ),
  'skill-yaml-invalid': (detail: string) =>
    error(
      `the frontmatter is not valid YAML (${detail}), so the skills installer, Codex and OpenCode may drop the skill`,
      'Correct it. A value that starts with a quote, a bracket or a sign such as * or @ needs quotes around it all.',
    ),
  'skill-name-missing': (suggestion: string) =>
    error(
      'there is no text in `name`, so the skills installer, Gemini CLI and OpenCode drop the skill',
      `Add \`name: ${suggestion}\`.`,
    ),
  'skill-name-invalid': (name: string) =>
    error(
      `the name "${name}" is not lower-case letters and digits joined by single hyphens, so ${SPEC_BREAK}`,
      'Rename the skill and its folder.',
    ),
  'skill-name-mismatch': (name: string, folder: string) =>
    error(
      `the name "${name}" differs from the folder "${folder}": Claude Code goes by the folder, other hosts by the name`,
      'Make the two the same.',
    ),
  'skill-name-duplicate': (name: string, otherPath: string) =>
    error(`${otherPath} is also named "${name}", so hosts load only one of them`, 'Rename one.'),
  'skill-description-missing': () =>
    error(
      'there is no text in `description`, so Claude Code, Codex, Gemini CLI and the skills installer drop the skill',
      'Add a description that says what the skill does and when to use it.',
    ),
  'skill-field-too-long': (field: string, length: number, most: number) =>
    error(`\`${field}\` has ${length} characters and may have ${most}, so ${SPEC_BREAK}`, 'Shorten it.'),
  'skill-field-type': (field: string, wanted: string) =>
    warning(
      `the Agent Skills spec wants \`${field}\` to be ${wanted}`,
      'Change it. Quotes keep a number as text.',
    ),
  'skill-key-unknown': (key: string) =>
    error(
      `no host reads the key \`${key}\`, and ${SPEC_BREAK}`,
      'Correct its spelling, or move it under `metadata`.',
    ),
  'skill-key-unportable': (keys: string) =>
    warning(
      `the Agent Skills spec does not have ${keys}: today's hosts load the skill, and the spec's validator refuses it`,
      'Keep what a host of yours reads, and move the rest under `metadata`.',
    ),
  'skill-body-empty': () =>
    warning('the skill has no instructions after its frontmatter', 'Write what the agent should do.'),
  'skill-body-long': (lines: number) =>
    warning(
      `the instructions have ${lines} lines, and the Agent Skills spec advises under 500`,
      'Move the detail into files that SKILL.md links to.',
    ),
  'skill-link-broken': () =>
    error(
      'this symbolic link leads to nothing in the release, so it dangles after an install',
      'Ship the files themselves in its place.',
    ),
};

export const found = findingsFrom(SKILL_WORDING);
